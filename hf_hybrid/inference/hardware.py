"""Select the device, the precision and the number of threads."""

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


def get_best_device() -> torch.device:
    """Return the available accelerator, or the CPU."""
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_fast_bf16(device: torch.device) -> bool:
    """Return whether bf16 is faster than fp32 on `device`."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    # On an Intel CPU without AMX, a matrix product takes twice as long in AVX-512 bf16 as in fp32.
    has_fast_avx512 = features.get("avx512_bf16") and "intel" not in str(features.get("cpu_name")).lower()
    return device.type == "cpu" and bool(has_fast_avx512 or features.get("amx_bf16"))


def get_thread_limit() -> int:
    """Return torch's thread count if torch is imported, otherwise `OMP_NUM_THREADS`, within the CPU affinity mask."""
    cpu_count = (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
    if torch := sys.modules.get("torch"):
        return min(cpu_count, torch.get_num_threads())
    requested = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cpu_count, int(requested) or cpu_count) if requested.isdecimal() else cpu_count
