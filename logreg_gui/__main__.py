import sys

from logreg_gui.cli import main

sys.exit(main())
