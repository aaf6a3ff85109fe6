# Writes OUTPUT, which defines what builtin_worker.h declares, from the files VECTOR_WORKER,
# SCALAR_WORKER and PIPELINE.
file(READ "${VECTOR_WORKER}" vector_worker)
file(READ "${SCALAR_WORKER}" scalar_worker)
file(READ "${PIPELINE}" pipeline)
file(WRITE "${OUTPUT}" "#include \"render/builtin_worker.h\"
const std::string_view heddle::doom::kVectorWorkerText = R\"loom(${vector_worker})loom\";
const std::string_view heddle::doom::kScalarWorkerText = R\"loom(${scalar_worker})loom\";
const std::string_view heddle::doom::kPipelineText = R\"loom(${pipeline})loom\";
")
