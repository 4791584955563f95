"""The Conan 2 recipe. It packages the checkout that it lies in: conan create packaging/conan"""

import os
import re

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.build import check_min_cppstd, stdcpp_library
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load, rmdir
from conan.tools.scm import Version

required_conan_version = ">=2.0"

MINIMUM_COMPILER_VERSIONS = {"gcc": "16", "clang": "22"}


class MulcastConan(ConanFile):
    name = "mulcast"
    description = "HLSL's mul and the DXSAS casts over large batches"
    license = "MIT"
    topics = ("hlsl", "simd", "vertex", "skinning")
    package_type = "static-library"
    settings = "os", "arch", "compiler", "build_type"
    options = {"with_tbb": [True, False]}
    default_options = {"with_tbb": True}

    @property
    def _checkout(self):
        return os.path.join(self.recipe_folder, os.pardir, os.pardir)

    def set_version(self):
        project = load(self, os.path.join(self._checkout, "CMakeLists.txt"))
        self.version = re.search(r"project\(mulcast VERSION (\S+)", project).group(1)

    def export_sources(self):
        for name in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "dispatch/*", "kernels/*"):
            copy(self, name, self._checkout, self.export_sources_folder, excludes="build*")

    def layout(self):
        cmake_layout(self)

    def requirements(self):
        self.requires("highway/[>=1.0.3 <2]")
        if self.options.with_tbb:
            self.requires("onetbb/[>=2021.5]")

    def validate(self):
        check_min_cppstd(self, 23)
        compiler = self.settings.compiler
        minimum_version = MINIMUM_COMPILER_VERSIONS.get(str(compiler))
        if minimum_version and Version(compiler.version) < minimum_version:
            raise ConanInvalidConfiguration(
                f"mulcast needs {compiler} {minimum_version} or newer, not {compiler.version}"
            )

    def generate(self):
        # Conan calls the package "highway", and Highway's own CMake files call it "hwy".
        dependencies = CMakeDeps(self)
        dependencies.set_property("highway", "cmake_file_name", "hwy")
        dependencies.set_property("highway::hwy", "cmake_target_name", "hwy::hwy")
        dependencies.generate()

        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["BUILD_TESTING"] = False
        toolchain.cache_variables["MULCAST_FETCH_DEPENDENCIES"] = False
        toolchain.cache_variables["MULCAST_WITH_TBB"] = bool(self.options.with_tbb)
        toolchain.generate()

    def build(self):
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self):
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))
        # Conan writes these files anew for each consumer.
        for directory in ("lib/cmake", "lib/pkgconfig", "share"):
            rmdir(self, os.path.join(self.package_folder, directory))

    def package_info(self):
        self.cpp_info.libs = ["mulcast"]
        self.cpp_info.requires = ["highway::hwy"]
        if self.options.with_tbb:
            self.cpp_info.requires.append("onetbb::libtbb")
        # A C program links these too.
        if runtime := stdcpp_library(self):
            self.cpp_info.system_libs.append(runtime)
        if self.settings.os in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs.append("m")
