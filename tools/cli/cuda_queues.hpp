#pragma once

// CUDA takes the number of its queues from the environment, as it starts. With its usual 8, the lanes that decode
// JPEG 2000 wait for each other, and take 1.8 times as long as with 32. But 32 make it start and stop 0.7 s later.
namespace landsift {

/// To be called before any other thread has started. What the user has set stands.
void set_few_cuda_queues();
void set_many_cuda_queues();

}  // namespace landsift
