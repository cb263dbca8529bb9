"""A user's program: loads libraries in the order given, and then runs chains.

Usage: program.py BINDING STEP... -- CHAIN...
Prints, as JSON, each chain's error from the element and from the binding, if they were loaded.
"""

import ctypes
import importlib
import json
import os
import sys

binding_path = sys.argv[1]
divider = sys.argv.index("--")
steps, chains = sys.argv[2:divider], sys.argv[divider + 1 :]


def load_gstreamer():
    # For a machine whose GStreamer brings no unwinder of its own.
    if unwinder := os.environ.get("ROWFLOW_TEST_UNWINDER"):
        ctypes.CDLL(unwinder, os.RTLD_GLOBAL)
    importlib.import_module("gi").require_version("Gst", "1.0")
    gst = importlib.import_module("gi.repository.Gst")
    gst.init(None)

    def run(chain):
        pipeline = gst.parse_launch(
            "videotestsrc num-buffers=3 ! video/x-raw,format=GRAY8,width=64,height=48"
            f' ! rowflow chain="{chain}" ! fakesink'
        )
        pipeline.set_state(gst.State.PLAYING)
        endings = gst.MessageType.EOS | gst.MessageType.ERROR
        ending = pipeline.get_bus().timed_pop_filtered(gst.CLOCK_TIME_NONE, endings)
        pipeline.set_state(gst.State.NULL)
        return "" if ending.type == gst.MessageType.EOS else ending.parse_error()[0].message

    return run


def load_binding(library):
    def run(chain):
        message = ctypes.create_string_buffer(4096)
        library.run_chain(chain.encode(), message, ctypes.c_size_t(len(message)))
        return message.value.decode()

    return run


def load_lazily(path):
    """ctypes itself would bind every symbol at once."""
    dlopen = ctypes.CDLL(None).dlopen
    dlopen.restype = ctypes.c_void_p
    return ctypes.CDLL(path, handle=dlopen(path.encode(), os.RTLD_LAZY))


runners = {}
for step in steps:
    if step == "Gst":
        runners["element"] = load_gstreamer()
    elif step == "binding":
        runners["binding"] = load_binding(ctypes.CDLL(binding_path))
    elif step == "lazy-binding":
        runners["binding"] = load_binding(load_lazily(binding_path))
    elif step == "error":
        runners["binding"]("blurr")
    elif step == "plugin":
        runners["element"]("copy")
    else:
        importlib.import_module(step)

json.dump({name: [run(chain) for chain in chains] for name, run in runners.items()}, sys.stdout)
