// The runtime's streams, events and graphs, whose handles are the driver's.
#include "runtime.h"

namespace mock::cudart {

void cudaStreamCreateWithFlags(Handle* stream, unsigned flags) {
  Enter();
  Must(exported::cuStreamCreate(stream, flags));
}

void cudaStreamCreate(Handle* stream) { cudaStreamCreateWithFlags(stream, 0); }

void cudaStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  Enter();
  Must(exported::cuStreamCreateWithPriority(stream, flags, priority));
}

void cudaStreamDestroy(Handle stream) {
  Enter();
  Must(exported::cuStreamDestroy_v2(stream));
}

void cudaStreamGetFlags(Handle stream, unsigned* flags) {
  Enter();
  Must(exported::cuStreamGetFlags(stream, flags));
}

void cudaStreamGetPriority(Handle stream, int* priority) {
  Enter();
  Must(exported::cuStreamGetPriority(stream, priority));
}

void cudaStreamQuery(Handle stream) {
  Enter();
  Must(exported::cuStreamQuery(stream));
}

void cudaStreamSynchronize(Handle stream) {
  Enter();
  Must(exported::cuStreamSynchronize(stream));
}

void cudaStreamWaitEvent(Handle stream, Handle event, unsigned flags) {
  Enter();
  Must(exported::cuStreamWaitEvent(stream, event, flags));
}

void cudaLaunchHostFunc(Handle stream, void* function, void* data) {
  Enter();
  Must(exported::cuLaunchHostFunc(stream, function, data));
}

void cudaEventCreateWithFlags(Handle* event, unsigned flags) {
  Enter();
  Must(exported::cuEventCreate(event, flags));
}

void cudaEventCreate(Handle* event) { cudaEventCreateWithFlags(event, 0); }

void cudaEventDestroy(Handle event) {
  Enter();
  Must(exported::cuEventDestroy_v2(event));
}

void cudaEventRecord(Handle event, Handle stream) {
  Enter();
  Must(exported::cuEventRecord(event, stream));
}

void cudaEventQuery(Handle event) {
  Enter();
  Must(exported::cuEventQuery(event));
}

void cudaEventSynchronize(Handle event) {
  Enter();
  Must(exported::cuEventSynchronize(event));
}

void cudaEventElapsedTime(float* ms, Handle start, Handle end) {
  Enter();
  Must(exported::cuEventElapsedTime_v2(ms, start, end));
}

void cudaStreamBeginCapture(Handle stream, int mode) {
  Enter();
  Must(exported::cuStreamBeginCapture_v2(stream, mode));
}

void cudaStreamEndCapture(Handle stream, Handle* graph) {
  Enter();
  Must(exported::cuStreamEndCapture(stream, graph));
}

void cudaStreamIsCapturing(Handle stream, int* status) {
  Enter();
  Must(exported::cuStreamIsCapturing(stream, status));
}

void cudaGraphDestroy(Handle graph) {
  Enter();
  Must(exported::cuGraphDestroy(graph));
}

void cudaGraphInstantiate(Handle* executable, Handle graph, unsigned long long flags) {
  Enter();
  Must(exported::cuGraphInstantiateWithFlags(executable, graph, flags));
}

void cudaGraphExecUpdate(Handle executable, Handle graph, void* info) {
  Enter();
  Must(exported::cuGraphExecUpdate_v2(executable, graph, static_cast<CUgraphExecUpdateResultInfo*>(info)));
}

void cudaGraphLaunch(Handle executable, Handle stream) {
  Enter();
  Must(exported::cuGraphLaunch(executable, stream));
}

void cudaGraphExecDestroy(Handle executable) {
  Enter();
  Must(exported::cuGraphExecDestroy(executable));
}

}  // namespace mock::cudart
