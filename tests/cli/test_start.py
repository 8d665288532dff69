import subprocess
import sys

START = """
import sys
import logreg_gui.cli.commands, logreg_gui.ui.window.launch
sys.exit(", ".join({"scipy", "ziamath", "PIL", "pyreadstat", "chardet"} & set(sys.modules)) or 0)
"""


def test_the_start_loads_no_library_that_it_can_do_without():
    done = subprocess.run([sys.executable, "-c", START], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
