// Turns a pipeline or a plain function into everything that the array needs to run it.
//
//   crews      which stages share a tile, and which are neighbours
//   wiring     their rings of slots and their locks; what DMA must carry
//   traffic    which tile each worker gets; what takes turns on each DMA channel
//   network    the streams between workers, memory tiles and the host
//   routes     the switch ports of each stream
//   races      whether a write to the host could overtake a read
//   programs   each crew's memory map and entry function, compiled once for all its lanes
//   emit       the firmware's transaction, and the records with which a loader binds it
#pragma once

#include <functional>

#include "ir/module.h"
#include "support/executable.h"
#include "target/xdna/core_program.h"

namespace heddle::xdna {

/// Compiles `entry`, a structured High IR function without parameters, and all that it calls.
/// Static data and then the stack go in the `data_capacity` bytes at `data_address`. It must leave
/// the module as it is, and may be called again after it has failed.
using CoreCompiler = std::function<Result<CoreProgram>(
    const ir::Function& entry, uint32_t data_address, uint32_t data_capacity)>;

/// `entry` is a verified pipeline or function of `module`. Each worker's entry function is in the
/// module only while it is being compiled.
Result<Executable> plan(ir::Module& module, const ir::Function& entry, const CoreCompiler& compile);

}  // namespace heddle::xdna
