#include "image/records.h"

#include "support/parameter_forms.h"
#include "support/record_coder.h"

// The coders look for `fields` in the namespace of each record.
namespace heddle {

static void fields(auto& coder, Is<Executable::Transfer> auto& transfer) {
  coder(transfer.buffer, transfer.is_output, transfer.length, transfer.offset, transfer.span,
        transfer.record_bytes, transfer.count);
}

static void fields(auto& coder, Is<Executable::Patch> auto& patch) {
  coder(patch.kind, patch.position, patch.source, patch.offset);
}

static void fields(auto& coder, Is<ArraySymbols::Tile> auto& tile) { coder(tile.column, tile.row); }

static void fields(auto& coder, Is<Executable::Log> auto& log) {
  coder(log.tile, log.offset, log.bytes);
}

static void fields(auto& coder, Is<ArraySymbols::Worker> auto& worker) {
  coder(worker.tile, worker.name, worker.lane, worker.program);
}

static void fields(auto& coder, Is<ArraySymbols::Buffer> auto& buffer) {
  coder(buffer.tile, buffer.name, buffer.offset, buffer.slot_bytes, buffer.stride, buffer.slots,
        buffer.first_lock, buffer.locks);
}

static void fields(auto& coder, Is<ArraySymbols::Channel> auto& channel) {
  coder(channel.tile, channel.is_sender, channel.number, channel.name);
}

static void fields(auto& coder, Is<LineTable::Row> auto& row) {
  coder(row.address, row.slot, row.file, row.line, row.column);
}

static void fields(auto& coder, Is<ProgramSymbols::Function> auto& function) {
  coder(function.name, function.address, function.bytes);
}

static void fields(auto& coder, Is<ProgramSymbols::Object> auto& object) {
  coder(object.kind, object.name, object.function, object.address, object.bytes);
}

static void fields(auto& coder, Is<ProgramSymbols::Access> auto& access) {
  coder(access.address, access.slot, access.object);
}

namespace image {
namespace {

/// A parameter as version 1 has it, without a shape.
struct ShapelessParameter : Executable::Parameter {};

void fields(RecordReader& coder, ShapelessParameter& parameter) {
  coder(parameter.name, parameter.type, parameter.is_buffer, parameter.is_read,
        parameter.is_written, parameter.bytes);
}

void invocation_fields(auto& coder, auto& executable) {
  coder(executable.frame.address, executable.frame.capacity, executable.transfers,
        executable.patches);
}

void symbol_fields(auto& coder, auto& executable) {
  coder(executable.symbols.workers, executable.symbols.buffers, executable.symbols.channels);
  for (auto& program : executable.programs) {
    auto& symbols = program.symbols;
    coder(symbols.lines.files, symbols.lines.rows, symbols.functions, symbols.objects,
          symbols.accesses, symbols.memory_begin, symbols.memory_end, symbols.stack_begin,
          symbols.stack_end);
  }
}

}  // namespace

Bytes write_bindings(const Executable& executable) {
  RecordWriter writer;
  writer(executable.entry, executable.columns, executable.worker_count, executable.parameters,
         executable.results);
  return writer.take();
}

Status read_bindings(ByteSpan bytes, uint32_t version, Executable& executable) {
  RecordReader reader(bytes);
  reader(executable.entry, executable.columns, executable.worker_count);
  for (auto* list : {&executable.parameters, &executable.results}) {
    std::vector<ShapelessParameter> shapeless;
    version == 1 ? reader(shapeless) : reader(*list);
    list->insert(list->end(), shapeless.begin(), shapeless.end());
  }
  return reader.finish("bindings");
}

Bytes write_invocation(const Executable& executable) {
  RecordWriter writer;
  invocation_fields(writer, executable);
  return writer.take();
}

Status read_invocation(ByteSpan bytes, Executable& executable) {
  RecordReader reader(bytes);
  invocation_fields(reader, executable);
  return reader.finish("invocation records");
}

Bytes write_logs(const Executable& executable) {
  RecordWriter writer;
  if (!executable.logs.empty()) writer(executable.logs);
  return writer.take();
}

Status read_logs(ByteSpan bytes, Executable& executable) {
  RecordReader reader(bytes);
  reader(executable.logs);
  return reader.finish("logs");
}

Bytes write_symbols(const Executable& executable) {
  RecordWriter writer;
  if (!executable.symbols.workers.empty()) symbol_fields(writer, executable);
  return writer.take();
}

Status read_symbols(ByteSpan bytes, Executable& executable) {
  RecordReader reader(bytes);
  symbol_fields(reader, executable);
  return reader.finish("symbols");
}

}  // namespace image
}  // namespace heddle
