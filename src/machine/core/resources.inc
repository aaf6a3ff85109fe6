// The ports and units of AIE2P's pipeline. Each comment is the name in llvm-aie's schedule.

HEDDLE_RESOURCE(kAddressUnitA, "address generator A")                      // AGUA__*, M_RA_PORT
HEDDLE_RESOURCE(kLoadAddress, "the load address bus")                      // DM_ADA
HEDDLE_RESOURCE(kStoreAddress, "the store address bus")                    // DM_ADS
HEDDLE_RESOURCE(kTileAddress, "the tile register bus")                     // TM_AD
HEDDLE_RESOURCE(kStoreData, "the scalar store data bus")                   // DMS_WM
HEDDLE_RESOURCE(kPartWordStore, "the memory interface, which a byte or half-word store holds")
HEDDLE_RESOURCE(kMoveRead, "the move unit's read port to r registers")     // L_RM_PORT
HEDDLE_RESOURCE(kMoveWrite, "the move unit's write port to r registers")   // L_WM_PORT
HEDDLE_RESOURCE(kStoreRead, "the store unit's read port to r registers")   // R_RS_PORT
HEDDLE_RESOURCE(kLoadWrite, "the load unit's write port to r registers")   // R_WA_PORT
HEDDLE_RESOURCE(kAddressRead, "the read port to address registers")        // AGU_RM_PORT, P_RM_PORT...
HEDDLE_RESOURCE(kPWrite, "the write port to p registers")                  // P_WM_PORT
HEDDLE_RESOURCE(kMWrite, "the write port to m registers")                  // M_WM_PORT
HEDDLE_RESOURCE(kDnWrite, "the write port to dn registers")                // DN_WM_PORT
HEDDLE_RESOURCE(kDjWrite, "the write port to dj registers")                // DJ_WM_PORT
HEDDLE_RESOURCE(kDcWrite, "the write port to dc registers")                // DC_WM_PORT
HEDDLE_RESOURCE(kVectorStoreRead, "the store unit's vector read port")     // QEY_RS_L0_PORT
HEDDLE_RESOURCE(kVectorLoadWrite, "the load unit's vector write port")     // QEY_WA_L0_PORT
HEDDLE_RESOURCE(kVectorLoadWriteB, "load unit B's vector write port")      // QEY_WB_L0_PORT
HEDDLE_RESOURCE(kAccumulatorRead, "the shared read port to accumulators")  // DM_RM_L0_PORT
HEDDLE_RESOURCE(kAccumulatorWrite, "the shared write port to accumulators") // DM_WM_L0_PORT
HEDDLE_RESOURCE(kFifoRead, "the read port to FIFO registers")              // FIFO_HL_RA_PORT...
HEDDLE_RESOURCE(kFifoWrite, "the write port to FIFO registers")            // FIFO_HL_WA_PORT...
HEDDLE_RESOURCE(kRounding, "the read port to crrnd")                       // CRRND_RS
HEDDLE_RESOURCE(kUpshifter, "the upshift unit")                            // CRSAT_RA, UPS__*
HEDDLE_RESOURCE(kLateStore, "the memory interface, which vst.srs reaches in its third cycle")
HEDDLE_RESOURCE(kSrsSignWrite, "the write port to srssign")                // CRSRSSIGN_WM_PORT
HEDDLE_RESOURCE(kUpsSignWrite, "the write port to upssign")                // CRUPSSIGN_WM_PORT
HEDDLE_RESOURCE(kPackSignWrite, "the write port to packsign")              // CRPACKSIGN_WM_PORT
HEDDLE_RESOURCE(kUnpackSignWrite, "the write port to unpacksign")          // CRUNPACKSIGN_WM_PORT
HEDDLE_RESOURCE(kVaddSignWrite, "the write port to vaddsign")              // CRVADDSIGN_WM_PORT
HEDDLE_RESOURCE(kColumn, "the bus from the tile's position")               // COL
HEDDLE_RESOURCE(kTrace, "the execution trace")                             // RSRC_EXECUTION_TRACE
HEDDLE_RESOURCE(kConversionStatus, "the conversion status")                // CNVOSTAT1
HEDDLE_RESOURCE(kLockRequest, "the lock request")                          // LCKREQ
HEDDLE_RESOURCE(kDoneUnit, "the done unit")                                // DONE_FU
