#include "amdgpu/decoding.h"

#include <stdexcept>

#include "support/text.h"

namespace heddle::testing {
namespace {

using Kind = WaveInstruction::Kind;

int64_t integer(std::string_view text) {
  const std::optional<int64_t> value = parse_integer(text);
  if (!value) throw std::runtime_error("the emulator cannot read '" + std::string(text) + "'");
  return *value;
}

WaveOperand parse_operand(std::string_view text) {
  if (text == "null" || text == "off") return {};
  if (text == "vcc") return {WaveOperand::kScalar, kVccIndex, 2};
  if (text == "vcc_lo") return {WaveOperand::kScalar, kVccIndex};
  if (text == "vcc_hi") return {WaveOperand::kScalar, kVccIndex + 1};
  if (text == "exec_lo") return {WaveOperand::kScalar, kExecIndex};
  if (text.starts_with("-v") || text.starts_with("-s")) {
    WaveOperand operand = parse_operand(text.substr(1));
    operand.is_negated = true;
    return operand;
  }
  if (text[0] == 's' || text[0] == 'v') {
    const auto kind = text[0] == 's' ? WaveOperand::kScalar : WaveOperand::kVector;
    if (text[1] != '[') return {kind, unsigned(integer(text.substr(1)))};
    const auto ends = split(text.substr(2, text.size() - 3), ':');
    return {kind, unsigned(integer(ends[0])), unsigned(integer(ends[1]) - integer(ends[0]) + 1)};
  }
  if (text.find('.') == std::string_view::npos) {
    return {.kind = WaveOperand::kInteger, .integer = integer(text)};
  }
  return {.kind = WaveOperand::kFloat, .real = std::stod(std::string(text))};
}

void decode_arithmetic(std::string_view mnemonic, std::vector<WaveOperand> operands,
                       WaveInstruction& decoded) {
  decoded.kind = mnemonic[0] == 's' ? Kind::kScalar : Kind::kVector;
  if (mnemonic == "v_fmac_f32") {
    mnemonic = "v_fma_f32";
    operands.push_back(operands[0]);
  }
  if ((decoded.comparison = find_comparison(mnemonic))) {
    decoded.semantics = {decoded.comparison->bytes == 4 ? "44" : "88", nullptr,
                         Semantics::kWritesFlag};
  } else if (const Semantics* found = find_semantics(mnemonic)) {
    decoded.semantics = *found;
  } else {
    throw std::runtime_error("the emulator does not know " + decoded.line->text);
  }
  if (mnemonic.starts_with("v_div_fmas")) operands.push_back(parse_operand("vcc_lo"));

  size_t next = 0;
  const auto has = [&](uint8_t flag) {
    return decoded.kind == Kind::kVector && (decoded.semantics.flags & flag) != 0;
  };
  if (mnemonic.substr(1, 5) != "_cmp_") decoded.result = operands.at(next++);
  if (has(Semantics::kWritesFlag)) decoded.mask_out = operands.at(next++);
  while (decoded.sources.size() < decoded.semantics.sources.size()) {
    decoded.sources.push_back(operands.at(next++));
  }
  if (has(Semantics::kReadsFlag)) decoded.mask_in = operands.at(next++);
  if (next != operands.size()) throw std::runtime_error("too many operands: " + decoded.line->text);
}

void decode_access(std::string_view mnemonic, std::vector<WaveOperand> operands,
                   WaveInstruction& decoded) {
  const std::vector<std::string_view> words = split(mnemonic, '_');
  decoded.kind = words[0] == "s"      ? Kind::kScalarLoad
                 : words[1] == "load" ? Kind::kLoad
                                      : Kind::kStore;
  decoded.is_private = words[0] == "scratch";
  decoded.is_signed = words[2][0] == 'i';
  decoded.bytes = integer(words[2].substr(1)) / 8;
  if (decoded.kind == Kind::kStore) std::swap(operands[0], operands[1]);
  if (decoded.kind == Kind::kScalarLoad) decoded.offset = operands.at(2).integer;
  decoded.result = operands[0];
  decoded.sources = {operands.at(1), operands.at(2)};
}

}  // namespace

WaveInstruction decode(const Listing::Line& line) {
  WaveInstruction decoded{.line = &line};
  const std::vector<std::string_view> words = split(line.text, ' ');
  std::string_view mnemonic = words[0];
  if (mnemonic.ends_with("_e32") || mnemonic.ends_with("_e64")) mnemonic.remove_suffix(4);

  std::vector<WaveOperand> operands;
  for (std::string_view word : std::span(words).subspan(1)) {
    if (word.ends_with(',')) word.remove_suffix(1);
    const auto in_brackets = [&] {
      return std::stoi(std::string(word.substr(word.find('(') + 1)));
    };
    if (word.starts_with("offset:")) {
      decoded.offset = integer(word.substr(word.find(':') + 1));
    } else if (word.starts_with("vmcnt(")) {
      decoded.vector_count = in_brackets();
    } else if (word.starts_with("lgkmcnt(")) {
      decoded.scalar_count = in_brackets();
    } else if (word != "sendmsg(MSG_DEALLOC_VGPRS)") {
      operands.push_back(parse_operand(word));
    }
  }

  static const std::map<std::string_view, Kind> kSimple = {
      {"s_waitcnt", Kind::kWait},           {"s_endpgm", Kind::kEnd},
      {"s_code_end", Kind::kPadding},       {"s_nop", Kind::kNothing},
      {"s_clause", Kind::kNothing},         {"s_sendmsg", Kind::kNothing},
      {"s_getpc_b64", Kind::kGetPc},        {"s_setpc_b64", Kind::kSetPc},
      {"v_readlane_b32", Kind::kReadLane},  {"v_readfirstlane_b32", Kind::kReadLane},
      {"v_writelane_b32", Kind::kWriteLane}};
  if (const auto found = kSimple.find(mnemonic); found != kSimple.end()) {
    decoded.kind = found->second;
    if (operands.empty()) return decoded;
    decoded.result = operands[0];
    decoded.sources.assign(operands.begin() + 1, operands.end());
  } else if (mnemonic == "s_branch" || mnemonic.starts_with("s_cbranch_scc") ||
             mnemonic.starts_with("s_cbranch_exec")) {
    decoded.kind = Kind::kBranch;
    decoded.offset = 4 * sign_extend(operands.at(0).integer, 16);
    if (mnemonic == "s_branch") return decoded;
    decoded.condition = mnemonic.ends_with('z') ? WaveInstruction::kExec : WaveInstruction::kScc;
    decoded.branches_if_set = mnemonic.ends_with("nz") || mnemonic.ends_with('1');
  } else if (mnemonic.starts_with("global_") || mnemonic.starts_with("scratch_") ||
             mnemonic.starts_with("s_load_")) {
    decode_access(mnemonic, std::move(operands), decoded);
  } else {
    decode_arithmetic(mnemonic, std::move(operands), decoded);
  }
  return decoded;
}

}  // namespace heddle::testing
