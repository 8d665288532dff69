"""What the downloads' programs run."""

import os
import sys

from logreg_gui.cli import main

if sys.platform == "linux":
    # The loader has read this by now. A browser or a PDF viewer that the app starts must get the system's libraries.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")

sys.exit(main())
