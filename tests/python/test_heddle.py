"""The Python package, as a user meets it."""

import contextlib
import io
import pathlib
import signal
import tempfile
import unittest

import numpy as np

import heddle

ROOT = pathlib.Path(__file__).resolve().parents[2]
MIX = ROOT / "examples" / "mix"
DEVICES = ["interp"] + [device.name for device in heddle.devices() if device.usable]


def noise(seed):
    return np.random.default_rng(seed).integers(-1000, 1000, (4, 8, 256), dtype=np.int32)


class Pipelines(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.mix = heddle.compile(MIX / "mix.cpp", MIX / "mix.loom", device="sim")

    def test_every_device_agrees_with_numpy(self):
        a, b = noise(1), noise(2)
        for device in DEVICES:
            with self.subTest(device):
                np.testing.assert_array_equal(self.mix(a, b, device=device), 3 * a - b)
                self.assertEqual(self.mix.stats.device, device)

    def test_a_given_output_changes_in_place(self):
        a, out = noise(1), noise(3)
        self.assertIsNone(self.mix(a, a, out))
        np.testing.assert_array_equal(out, 2 * a)

    def test_the_report_and_the_cycles(self):
        self.mix(noise(1), noise(2))
        self.assertEqual(len(self.mix.report["workers"]), 4)
        self.assertEqual(len(self.mix.stats.tiles), 4)
        self.assertGreaterEqual(self.mix.stats.cycles, self.mix.stats.tiles[0].busy_cycles)
        self.assertGreater(self.mix.stats.tiles[0].busy_cycles, 0)

    def test_a_wrong_array_is_named(self):
        good = noise(1)
        frozen = good.copy()
        frozen.flags.writeable = False
        for arguments, cause in [
            ((good, good.astype(np.float32)), "'b'.*dtype float32, but needs int32"),
            ((good.astype(">i4"), good), "'a'.*dtype >i4"),
            ((good[:2], good), r"'a'.*shape \(2, 8, 256\), but needs \(4, 8, 256\)"),
            ((good[::-1], good), "'a'.*strides"),
            ((good, good, frozen), "read-only"),
            ((good, [1, 2]), "'b'.*is a list"),
            ((good,), "takes 3 arguments, or 2 without its outputs, but got 1"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(heddle.ArgumentError, cause):
                self.mix(*arguments)

    def test_a_saved_image_loads(self):
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder) / "mix.xdna"
            self.mix.image.save(path)
            np.testing.assert_array_equal(heddle.load(path)(noise(1), noise(1)), 2 * noise(1))
            path.write_bytes(path.read_bytes()[:-9])
            with self.assertRaisesRegex(heddle.Error, "mix.xdna.*damaged"):
                heddle.load(path)


class Functions(unittest.TestCase):
    def test_numbers_pass_both_ways(self):
        source = "double f(short* x, int n, float k, bool add) { return x[n] * k + add * STEP; }"
        kernel = heddle.compile(heddle.cxx(source), define={"STEP": 10})
        for device in DEVICES:
            self.assertEqual(kernel(np.int16([1, -3]), 1, 0.5, True, device=device), 8.5)
        with self.assertRaisesRegex(heddle.ArgumentError, "'n'.*does not fit an i32"):
            kernel(np.int16([1]), 1 << 32, 0.5, True)

    def test_a_pointer_needs_its_dtype(self):
        source = heddle.cxx("float f(const float* x, const char* raw) { return *x + *raw; }")
        for device in ("sim", "interp"):
            kernel = heddle.compile(source, device=device)
            self.assertEqual(kernel(np.frombuffer(b"\0\0\0\0", np.float32), np.int64([2])), 2)
            with self.assertRaisesRegex(heddle.ArgumentError, "'x'.*float64, but needs float32"):
                kernel(np.ones(1), np.int64([2]))

    def test_one_program_is_specialized_many_times(self):
        text = """config.decl @n : i8
                  func.def public @f() -> (i8) {
                    %n = config.get @n : i8
                    func.return %n : i8
                  }"""
        program = heddle.Program(heddle.ir(text))
        self.assertEqual([heddle.Kernel(program, config={"n": n})() for n in (-7, 9)], [-7, 9])
        self.assertIn("func.return", program.emit("high", config={"n": 1}))

    def test_a_diagnostic_carries_its_place(self):
        with self.assertRaises(heddle.Error) as caught:
            heddle.compile(heddle.cxx("void f() {\n  int x = ;\n}", "bad.cpp"))
        error = caught.exception
        self.assertEqual((error.file, error.line, error.column), ("bad.cpp", 2, 11))
        self.assertEqual(error.message, "expected expression")

    def test_a_fault_at_run_time_is_raised(self):
        endless = heddle.cxx("void f(volatile int* x) { while (*x == 0) {} }")
        kernel = heddle.compile(endless, device="sim", max_cycles=100_000)
        for device, cause in [("sim", "cycles"), ("interp", "100000 steps")]:
            with self.assertRaisesRegex(heddle.Error, cause):
                kernel(np.zeros(1, np.int32), device=device)
            kernel(np.ones(1, np.int32), device=device)

    def test_ctrl_c_stops_an_endless_run(self):
        kernel = heddle.compile(heddle.cxx("void f(volatile int* x) { while (*x == 0) {} }"))
        self.addCleanup(signal.signal, signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for device in ("sim", "interp"):
            with self.assertRaises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.2)
                kernel(np.zeros(1, np.int32), device=device)
            kernel(np.ones(1, np.int32), device=device)

    def test_one_array_may_be_input_and_output(self):
        source = "void f(int* out, int* in, int both) { *out = *in * 2; *in += both; }"
        kernel = heddle.compile(heddle.cxx(source))
        frozen = np.frombuffer(b"abcd", np.int32)
        for device in DEVICES:
            a = np.int32([21])
            kernel(a, a, 0, device=device)
            self.assertEqual(a[0], 42)
            with self.assertRaisesRegex(heddle.ArgumentError, "'out' and 'in' overlap"):
                kernel(a, a, 1, device=device)
            with self.assertRaisesRegex(heddle.ArgumentError, "'out' is read-only"):
                kernel(frozen, a, 0, device=device)

    def test_printf_reaches_standard_output(self):
        kernel = heddle.compile(heddle.cxx('#include <cstdio>\nvoid f(int x) { printf("%d!", x); }'))
        for device in ("sim", "interp"):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                kernel(7, device=device)
            self.assertEqual(printed.getvalue(), "7!")

    def test_text_is_not_taken_for_a_path(self):
        with self.assertRaisesRegex(heddle.Error, r"heddle\.cxx\(\)"):
            heddle.compile("void f() {}")


class Manual(unittest.TestCase):
    def test_its_example_runs(self):
        example = (ROOT / "docs" / "python.md").read_text().split("```python")[1].split("```")[0]
        with contextlib.chdir(ROOT), contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(example, {})
        self.assertRegex(printed.getvalue(), r"^\d+ modelled cycles on 4 tiles")


if __name__ == "__main__":
    unittest.main()
