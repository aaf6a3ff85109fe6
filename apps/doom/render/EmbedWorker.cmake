# Writes OUTPUT, which defines what builtin_worker.h declares, from the files WORKER and PIPELINE.
file(READ "${WORKER}" worker)
file(READ "${PIPELINE}" pipeline)
file(WRITE "${OUTPUT}" "#include \"render/builtin_worker.h\"
const std::string_view heddle::doom::kWorkerText = R\"loom(${worker})loom\";
const std::string_view heddle::doom::kPipelineText = R\"loom(${pipeline})loom\";
")
