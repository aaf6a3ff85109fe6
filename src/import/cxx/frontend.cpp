// Runs Clang in this process, and hands its AST to the importer.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Stack.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Tooling/Inclusions/StandardLibrary.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <pthread.h>
#if __has_include(<clang/Driver/CreateInvocationFromArgs.h>)
#include <clang/Driver/CreateInvocationFromArgs.h>
#endif

#include "import/cxx/importer.h"
#include "import/cxx/limits.h"
#include "import/cxx/unit.h"
#include "support/own_folder.h"
#include "support/text.h"

namespace heddle::cxx {
namespace {

using namespace clang;

constexpr char kLibraryFile[] = "/heddle/library.h";
constexpr char kLibraryText[] =
#include "import/cxx/library.inc"
    ;

/// What the program requires to be constant may take as long as under GCC. What we only try to fold
/// gets less.
constexpr uint32_t kRequiredConstantSteps = 1 << 25;
constexpr uint32_t kOptionalConstantSteps = 1 << 18;

/// The header that declares the name which an error calls unknown, or nothing.
std::string missing_header(StringRef message) {
  const StringRef name = message.split('\'').second.split('\'').first;
  const bool is_in_std = message.contains("' in namespace 'std'");
  if (!is_in_std && !message.starts_with("use of undeclared identifier '") &&
      !message.starts_with("unknown type name '")) {
    return "";
  }
  if (name == "npu") return "<heddle/npu.h>";
  const auto symbol = tooling::stdlib::Symbol::named(is_in_std ? "std::" : "", name);
  return symbol && symbol->header() ? symbol->header()->name().str() : "";
}

/// Clang's guess at a spelling becomes the hint, unless a header is missing.
Error make_error(const Location& location, StringRef text) {
  const StringRef message = text.take_front(text.find("; did you mean"));
  const std::string header = missing_header(message);
  return Error(location, "{}", message.str())
      .hint(header.empty() ? text.substr(message.size() + 2).str() : "add #include " + header);
}

/// Keeps Clang's first error, with its first few notes.
class FirstError : public DiagnosticConsumer {
 public:
  std::optional<Error> error;

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level != DiagnosticsEngine::Note)
      is_collecting_ = level >= DiagnosticsEngine::Error && !error;
    if (!is_collecting_) return;

    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    Location location;
    bool is_in_library = false;
    if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
      location = locate(diagnostic.getSourceManager(), diagnostic.getLocation());
      is_in_library = diagnostic.getSourceManager().isInSystemHeader(diagnostic.getLocation());
    }
    if (!error) {
      error = make_error(location, text.str());
      needs_user_line_ = is_in_library;
    } else if (needs_user_line_ && !is_in_library && !location.file.empty()) {
      // A template of the library failed; this note says where the user asked for it.
      error = Error(location, "{}", error->message())
                  .note(error->location(), "that is here")
                  .note(location, text.str().str());
      needs_user_line_ = false;
    } else if (notes_++ < kMaxNotes) {
      error = std::move(*error).note(location, text.str().str());
    }
  }

 private:
  static constexpr unsigned kMaxNotes = 6;

  bool is_collecting_ = false;
  bool needs_user_line_ = false;
  unsigned notes_ = 0;
};

class DeclarationCollector : public ASTConsumer {
 public:
  DeclarationCollector(std::vector<const Decl*>& declarations, Preprocessor& preprocessor)
      : declarations_(declarations), limits_(preprocessor) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    declarations_.insert(declarations_.end(), group.begin(), group.end());
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl* decl) override {
    limits_.count_instance(*decl);
    declarations_.push_back(decl);
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl* decl) override {
    limits_.count_instance(*decl);
  }

  void HandleTagDeclDefinition(TagDecl* decl) override {
    if (isa<ClassTemplateSpecializationDecl>(decl)) limits_.count_instance(*decl);
  }

 private:
  std::vector<const Decl*>& declarations_;
  Limits limits_;
};

class ParseAction : public ASTFrontendAction {
 public:
  std::vector<const Decl*> declarations;

 private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    return std::make_unique<DeclarationCollector>(declarations, compiler.getPreprocessor());
  }
};

std::vector<std::string> command_line(const Request& request) {
  const bool is_c = request.file.ends_with(".c");
  std::vector<std::string> arguments = {
      HEDDLE_CLANG_PROGRAM,
      "-fsyntax-only",
      "-w",
      is_c ? "-xc" : "-xc++",
      is_c ? "-std=gnu17" : "-std=gnu++20",
      // GCC only warns of these.
      "-Wno-c++11-narrowing",
      "-Wno-register",
      fmt::format("-fconstexpr-steps={}", kRequiredConstantSteps),
      "-fbracket-depth=1024",
      "-D__HEDDLE__=1",
      // The library then does without `typeid`. With -fno-rtti, even unused code could not name it.
      "-U__cpp_rtti",
      "-U__GXX_RTTI",
      "-include",
      kLibraryFile,
  };
  for (const std::string& path : request.include_paths)
    arguments.insert(arguments.end(), {"-I", path});
  for (const std::string& define : request.defines)
    arguments.insert(arguments.end(), {"-D", define});
  arguments.insert(arguments.end(),
                   {"-idirafter", real_path(own_folder() + HEDDLE_LIB_TO_INCLUDE), "-"});
  return arguments;
}

void report_to(DiagnosticConsumer& consumer, CompilerInstance& compiler) {
#if CLANG_VERSION_MAJOR >= 22
  compiler.createVirtualFileSystem();
#endif
#if CLANG_VERSION_MAJOR == 20 || CLANG_VERSION_MAJOR == 21
  compiler.createDiagnostics(*llvm::vfs::getRealFileSystem(), &consumer, /*ShouldOwnClient=*/false);
#else
  compiler.createDiagnostics(&consumer, /*ShouldOwnClient=*/false);
#endif
}

/// Clang's driver finds the host's headers. Null if it refuses the arguments.
std::unique_ptr<CompilerInvocation> run_driver(const std::vector<std::string>& arguments,
                                               DiagnosticConsumer& consumer) {
  std::vector<const char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
  CompilerInstance reporter;
  report_to(consumer, reporter);
  return createInvocation(pointers, {.Diags = &reporter.getDiagnostics()});
}

void list_headers(const SourceManager& sources, const Request& request) {
  std::vector<std::string>& headers = *request.headers;
  for (const auto& [file, content] :
       llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end())) {
    // The source and our own library are buffers.
    if (!content->BufferOverridden) headers.push_back(file.getName().str());
  }
  std::ranges::sort(headers);
}

/// One run of Clang.
struct Frontend {
  FirstError first_error;
  CompilerInstance compiler;
  ParseAction action;

  Status import(const Request& request, ir::Module& module);
  Status import_unit(const Request& request, ir::Module& module);
};

Status Frontend::import_unit(const Request& request, ir::Module& module) {
  Unit unit(compiler.getASTContext(), module);
  HEDDLE_TRY(unit.import(action.declarations));
  if (request.pointees != nullptr) unit.list_pointees(*request.pointees);
  return {};
}

Status Frontend::import(const Request& request, ir::Module& module) {
  const auto failure = [&] {
    return first_error.error.value_or(Error("Clang could not start")).at({request.file});
  };
  const auto invocation = run_driver(command_line(request), first_error);
  if (!invocation) return failure();

  FrontendInputFile& input = invocation->getFrontendOpts().Inputs.front();
  const std::string file = request.file == "-" ? "./-" : request.file;
  input = FrontendInputFile(file, input.getKind());
  const auto provide = [&](StringRef name, StringRef text) {
    invocation->getPreprocessorOpts().addRemappedFile(
        name, llvm::MemoryBuffer::getMemBufferCopy(text, name).release());
  };
  provide(file, without_byte_order_mark(request.text));
  provide(kLibraryFile, kLibraryText);
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  invocation->getFrontendOpts().DisableFree = false;
  compiler.getInvocation() = *invocation;
  report_to(first_error, compiler);

  // Not CompilerInstance::ExecuteAction: that prints, and moves deep recursion to small stacks.
  if (!compiler.createTarget() || !action.BeginSourceFile(compiler, input)) return failure();
  llvm::consumeError(action.Execute());
  compiler.getLangOpts().ConstexprStepLimit = kOptionalConstantSteps;
  Status status = first_error.error ? failure() : import_unit(request, module);
  if (request.headers != nullptr) list_headers(compiler.getSourceManager(), request);
  action.EndSourceFile();
  return status;
}

/// Clang does not clean up behind an exception. What is left of it may point into the stack that
/// was unwound, so it is never destroyed.
Status import(const Request& request, ir::Module& module) {
  auto frontend = std::make_unique<Frontend>();
  const auto abandon = [&](const Error& cause) {
    Error error = frontend->first_error.error.value_or(cause).at({request.file});
    llvm::BuryPointer(std::move(frontend));
    return error;
  };
  try {
    return frontend->import(request, module);
  } catch (const LimitExceeded& limit) {
    return abandon(limit.error);
  } catch (const std::bad_alloc&) {
    return abandon(Error("Clang ran out of memory"));
  }
}

/// Clang assumes a stack of 8 MB, and near that depth moves on to a new thread with another such,
/// which a deep tree overflows. Once past that depth, it stays where it is.
void run_past_assumed_stack(llvm::function_ref<void()> work) {
  noteBottomOfStack();
  // A size that the compiler knew would be set aside on entry, too early.
  const volatile size_t gap_bytes = DesiredStackSize;
  [[maybe_unused]] void* volatile gap = __builtin_alloca(gap_bytes);
  work();
}

/// Says whether there was room for the stack.
bool run_on_large_stack(llvm::function_ref<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto start = [](void* argument) -> void* {
    run_past_assumed_stack(*static_cast<llvm::function_ref<void()>*>(argument));
    return nullptr;
  };
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, start, &work) == 0;
  if (started) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return started;
}

}  // namespace
}  // namespace heddle::cxx

void heddle_import_cxx(const heddle::cxx::Request& request, heddle::ir::Module& module,
                       heddle::Status& status) {
  using namespace heddle;
  if (!cxx::run_on_large_stack([&] { status = cxx::import(request, module); })) {
    status =
        Error(Location{request.file}, "cannot reserve {} MB of address space for Clang's stack",
              cxx::kStackBytes >> 20);
  }
}
