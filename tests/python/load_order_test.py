"""Rowflow runs, and reports its errors, whatever Python loaded before it.

Usage: load_order_test.py PLUGIN_FOLDER BINDING [PYTHON_COMMAND...]
Each order runs in a process of its own, since a process binds its symbols once.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

SKIPPED = 77
FIND_MODULES = """
import gi, importlib.util, sys
gi.require_version("Gst", "1.0")
sys.exit(not all(map(importlib.util.find_spec, ["cv2", "scipy", "PIL"])))
"""

# The steps of program.py. Importing these loads libstdc++, and Gst loads libunwind.
ORDERS = [
    "cv2 Gst",
    "scipy.spatial Gst",
    "PIL.ImageFont Gst",
    "Gst",
    "Gst cv2",
    "binding",
    "binding Gst",
    "Gst binding",
    "cv2 Gst binding",
    "cv2 Gst plugin binding",
    "lazy-binding Gst",
    "lazy-binding error Gst",
]

# Each chain, and what its error must mention. They are thrown by librowflow, by yaml-cpp and by
# librowflow-io, which is loaded later still.
CHAINS = {
    "blur | sobel": None,
    "blurr": "blurr",
    "undistort(malformed.yaml)": "malformed.yaml",
    "flatfield(damaged.png)": "damaged.png",
}


def write_inputs(folder):
    (folder / "malformed.yaml").write_text("camera_matrix: {rows: 3, data: [1, 0, {]\n")
    header = b"IHDR" + struct.pack(">IIBBBBB", 64, 48, 8, 0, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    (folder / "damaged.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\1\0IDATcut short")


def faults_of(order, command, folder):
    arguments = [*command, *order.split(), "--", *CHAINS]
    result = subprocess.run(
        arguments, check=False, cwd=folder, capture_output=True, text=True, timeout=600
    )
    if result.returncode != 0:
        return [f"ended with status {result.returncode}: {result.stderr}"]
    errors = json.loads(result.stdout)
    users = ["element"] * ("Gst" in order) + ["binding"] * ("binding" in order)
    return [
        f"{user}, {chain}: {error or 'no error'}"
        for user in users
        for (chain, mention), error in zip(CHAINS.items(), errors[user])
        if (mention not in error if mention else error)
    ]


def main():
    plugin_folder, binding = map(os.path.abspath, sys.argv[1:3])
    python = sys.argv[3:] or [sys.executable]
    if subprocess.call([*python, "-c", FIND_MODULES]) != 0:
        print("Needs python3-gi, gir1.2-gstreamer-1.0, python3-opencv, python3-scipy, python3-pil")
        return SKIPPED

    command = [*python, str(Path(__file__).resolve().with_name("program.py")), binding]
    status = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder)
        os.environ.update(GST_PLUGIN_PATH=plugin_folder, GST_REGISTRY=str(folder / "registry.bin"))
        # Scanned apart, or a process that scans for itself would load the plugin too early.
        subprocess.run([*command, "Gst", "--"], check=True, stdout=subprocess.DEVNULL)
        for order in ORDERS:
            faults = faults_of(order, command, folder)
            print("FAILED" if faults else "ok", order, *faults, sep="  ", flush=True)
            status |= bool(faults)
    return status


if __name__ == "__main__":
    sys.exit(main())
