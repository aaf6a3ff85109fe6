"""Builds heddle with CMake, and puts its libraries inside the Python package.

CMAKE_ARGS adds options. HEDDLE_BUILD_DIR names a finished build to take in place of a new one.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent


def version() -> str:
    found = re.search(r"project\(heddle VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert found
    return found[1]


def build_native(folder: Path) -> None:
    if not shutil.which("cmake"):
        raise SystemExit("heddle needs CMake and a C++ compiler: see scripts/packages.txt")
    configure = ["cmake", "-S", str(ROOT), "-B", str(folder), "-DCMAKE_BUILD_TYPE=Release"]
    configure += ["-DCMAKE_INSTALL_LIBDIR=lib", "-DHEDDLE_TESTS=OFF", "-DHEDDLE_DOOM=OFF"]
    subprocess.run(configure + shlex.split(os.environ.get("CMAKE_ARGS", "")), check=True)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    subprocess.run(["cmake", "--build", str(folder), "--target", "programs", "-j", jobs], check=True)


class BuildWithCMake(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = os.environ.get("HEDDLE_BUILD_DIR")
        if not folder:
            folder = str(ROOT / "build-python" / "cmake")
            build_native(Path(folder))
        package = ROOT / "python" if self.editable_mode else Path(self.build_lib)
        native = package / "heddle" / "native"
        shutil.rmtree(native, ignore_errors=True)
        install = ["cmake", "--install", folder, "--prefix", str(native.resolve())]
        subprocess.run(install + ["--component", "runtime", "--strip"], check=True)
        # A wheel holds no links.
        for link in [path for path in native.rglob("*") if path.is_symlink()]:
            link.resolve().replace(link)


class NativeDistribution(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


setup(
    version=version(),
    distclass=NativeDistribution,
    cmdclass={"build_py": BuildWithCMake},
    options={"build": {"build_base": "build-python"}},
)
