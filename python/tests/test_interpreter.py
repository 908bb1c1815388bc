"""Signals, threads, forks and panics. What could hang or crash has a process of its own."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import throng

# It would take hours to run.
ENDLESS = """
import os, signal, threading, time, shapely, throng
ground = shapely.box(0, 0, 40, 40)
scene = throng.Scene(
    time_limit=600_000,
    floors=[{"walkable": ground}],
    groups=[{"name": "g", "place": throng.Scatter(1000, ground), "goal": "Stay"}],
)
simulation = throng.Simulation(scene)
"""
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


def output_of(script):
    line = [sys.executable, "-c", ENDLESS + textwrap.dedent(script)]
    ended = subprocess.run(line, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.split()


@pytest.mark.parametrize(
    "call",
    [
        "simulation.run()",
        "simulation.run_until(500_000)",
        "simulation.step(10**9)",
        "simulation.run_until(lambda _: False, every=100_000)",
        "throng.study(scene, seeds=range(8))",
    ],
)
def test_ctrl_c_stops_a_long_call_and_its_threads(call):
    # The timer could not fire at all if the call kept the interpreter's lock.
    script = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print("stopped")
        def is_idle():
            before = time.process_time()
            time.sleep(0.2)
            return time.process_time() - before < 0.01
        while not is_idle():
            pass
        simulation.step()
        fresh = throng.Simulation(scene)
        fresh.step(simulation.steps)
        print(fresh.state_hash == simulation.state_hash)
    """
    assert output_of(script) == ["stopped", "True"]


def test_ctrl_c_in_a_save_leaves_the_earlier_file_and_no_other():
    script = """
        import pathlib
        simulation.save("keep.sqlite")
        before = pathlib.Path("keep.sqlite").read_bytes()
        simulation.step(400)
        def interrupt():
            while len(list(pathlib.Path().rglob("*.sqlite"))) < 2:
                time.sleep(0.01)
            time.sleep(0.2)
            signal.raise_signal(signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            simulation.save("keep.sqlite", fps=100)
        except KeyboardInterrupt:
            print(*os.listdir(), pathlib.Path("keep.sqlite").read_bytes() == before)
    """
    assert output_of(script) == ["keep.sqlite", "True"]


def test_a_running_simulation_can_be_watched_and_left_behind():
    script = """
        threading.Thread(target=simulation.run, daemon=True).start()
        while simulation.time < 1:
            pass
        print(len(simulation.people()["id"]))
    """
    assert output_of(script) == ["1000"]


def test_threads_take_turns_at_one_simulation_and_share_none(room):
    scene = room()
    shared, alone = throng.Simulation(scene), throng.Simulation(scene)
    alone.step(160)

    def work(_):
        own = throng.Simulation(scene)
        for _ in range(20):
            shared.step()
            shared.people(full=True)
            shared.snapshot()
            own.step(8)
        return own.state_hash

    with ThreadPoolExecutor(8) as pool:
        assert {*pool.map(work, range(8)), shared.state_hash} == {alone.state_hash}


@needs_fork
def test_a_forked_process_goes_on_with_its_parents_simulation():
    script = """
        simulation.step(5)
        child = os.fork()
        if child:
            os.waitpid(child, 0)
        simulation.step(5)
        print(simulation.state_hash, len(throng.study("hall", seeds=[1, 2]).table), flush=True)
    """
    child_hash, child_runs, *parent = output_of(script)
    assert ([child_hash, child_runs], child_runs) == (parent, "2")


@needs_fork
def test_a_fork_in_the_middle_of_a_step_is_refused_and_does_not_hang():
    script = """
        threading.Thread(target=simulation.run, daemon=True).start()
        refused = False
        while not refused:
            time.sleep(0.02)
            child = os.fork()
            if not child:
                try:
                    simulation.step()
                except throng.Refusal as refusal:
                    print("forked" in str(refusal), flush=True)
                    throng.Simulation(scene).step()
                    os._exit(7)
                os._exit(0)
            refused = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
    """
    assert output_of(script) == ["True"]


def test_a_small_stack_and_deep_recursion_do_no_harm():
    script = """
        def work():
            try:
                simulation.run_until(lambda now: work())
            except RecursionError:
                simulation.step()
                return True
            return True
        def deep_text():
            try:
                throng.Scene(floors=[], flow="A(" * 60 + ")" * 60)
            except throng.SceneError:
                print(simulation.results()["people"], len(scene._repr_html_()) > 0)
        print(work())
        threading.stack_size(128 * 1024)
        threading.Thread(target=deep_text).start()
    """
    assert output_of(script) == ["True", "1000", "True"]


def test_a_panic_is_an_exception_and_a_snapshot_mends_it(measured, final_results):
    simulation = throng.Simulation(measured)
    simulation.run_until(3)
    earlier = simulation.snapshot()
    with pytest.raises(throng.InternalError, match="a bug in Throng: a test asked for this"):
        simulation._native.panic()
    for call in simulation.step, simulation.people, simulation.results:
        with pytest.raises(throng.InternalError, match="restore a snapshot"):
            call()
    simulation.restore(earlier)
    assert final_results(simulation) == final_results(measured)
