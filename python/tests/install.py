"""Builds a wheel, installs it in a new environment, and uses it away from the checkout.

pip fetches the dependencies, and scikit-build-core unless this interpreter has it.
"""

import importlib.util
import json
import os
import pathlib
import subprocess
import sys
import tempfile
import venv

CHECKOUT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = "import arrayrt as xp; print((xp.asarray([[4, 1], [1, 3]]) @ xp.arange(2) + 1).tolist())"


def main(folder):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "AR_BACKEND_PATH")}
    environment["AR_BACKEND"] = "cpu"

    def run(*command):
        return subprocess.check_output(command, cwd=folder, env=environment, text=True)

    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    isolation = ["--no-build-isolation"] if importlib.util.find_spec("scikit_build_core") else []
    run(*pip, "wheel", *isolation, CHECKOUT)
    (wheel,) = folder.glob("arrayrt-*.whl")
    venv.create(folder / "venv", with_pip=True)
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "install", wheel)

    assert run(python, "-c", PROGRAM) == "[2, 4]\n"
    (package,) = folder.glob("venv/lib/python*/site-packages/arrayrt")
    assert (package / "py.typed").exists() and (package / "_core/__init__.pyi").exists()
    about = json.loads(run(python, "-m", "arrayrt", "--json"))
    assert wheel.name.startswith(f"arrayrt-{about['version']}-")
    plugins = [pathlib.Path(backend["path"]).resolve() for backend in about["backends"] if "path" in backend]
    assert plugins and all(plugin.is_relative_to(package) for plugin in plugins), plugins


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(pathlib.Path(temporary).resolve())
