"""How to start a helper process on any system."""

import subprocess
import sys
from typing import Any

# Options for `Popen`: in a process group of its own, so that Ctrl+C reaches only its parent.
APART: dict[str, Any]
if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
else:
    APART = {"process_group": 0}
