"""Stages, cameras and pipelines as values."""

import ast
import copy
import inspect
import pathlib
import pickle
import re
import subprocess

import numpy as np
import pytest

import isolume as il
from isolume import _native, _stubs


def test_the_stubs_of_the_stages_are_current():
    assert _stubs.PATH.read_text(encoding="utf-8") == _stubs.text(), "run python -m isolume._stubs"


def stubbed_functions(body):
    """By name, how many parameters each takes."""
    functions = (node for node in body if isinstance(node, ast.FunctionDef))
    return {
        node.name: len(node.args.posonlyargs + node.args.args + node.args.kwonlyargs) for node in functions
    }


def bound_functions(scope):
    """The same from the signatures that pybind11 writes into docstrings."""
    found = {name: getattr(scope, name).__doc__ or "" for name in vars(scope)}
    signatures = {name: doc.partition("\n")[0] for name, doc in found.items() if doc.startswith(f"{name}(")}
    signatures.pop("_pybind11_conduit_v1_", None)
    return {name: len(re.findall(r"(?:\(|, )\w+: ", signature)) for name, signature in signatures.items()}


@pytest.mark.parametrize("topic", [name for name, _ in inspect.getmembers(_native, inspect.ismodule)])
def test_the_stubs_of_the_module_match_it(topic):
    module = getattr(_native, topic)
    stub = ast.parse((_stubs.PATH.parent / "_native" / f"{topic}.pyi").read_text()).body
    assert stubbed_functions(stub) == bound_functions(module)
    classes = {node.name: node.body for node in stub if isinstance(node, ast.ClassDef)}
    assert classes.keys() == dict(inspect.getmembers(module, inspect.isclass)).keys()
    for name, body in classes.items():
        bound = bound_functions(getattr(module, name))
        properties = {
            key for key, value in vars(getattr(module, name)).items() if isinstance(value, property)
        }
        assert {
            key: count for key, count in stubbed_functions(body).items() if key not in properties
        } == bound


def test_every_public_name_has_a_docstring():
    public = {name: value for name, value in vars(il).items() if not name.startswith("_")}
    assert {"Bloom", "Camera", "Frame", "compare", "plot"} <= public.keys()
    for name, value in public.items():
        assert inspect.getdoc(value), name
        for member, attribute in vars(value).items() if inspect.isclass(value) else ():
            assert member.startswith("_") or not callable(attribute) or inspect.getdoc(attribute), member


def test_help_comes_from_the_declarations():
    assert str(inspect.signature(il.Bloom)).startswith("(levels=7, *, intensity=0.04, ")
    assert "levels: a whole number from 1 to 12" in il.Bloom.__doc__
    keywords = inspect.signature(il.Pipeline).parameters
    assert all(
        keywords[name].default == setting.default for name, setting in il.Pipeline.declarations.items()
    )


def test_settings_take_numpy_values_and_are_attributes():
    bloom = il.Bloom(
        np.int64(2), intensity=np.float32(0.5), tint=2, weights=np.array([1, 3]), firefly=np.False_
    )
    assert (bloom.levels, bloom.intensity, bloom.tint, bloom.weights) == (2, 0.5, (2, 2, 2), (1, 3))
    assert bloom.firefly is False
    assert il.Grade(mixer=np.eye(3)).mixer == (1, 0, 0, 0, 1, 0, 0, 0, 1)
    assert il.Colormap(stops=["#f00", (0, 0.5, 1)]).stops == ("#f00", "0.0,0.5,1.0")
    with pytest.raises(AttributeError):
        bloom.levels = 3


@pytest.mark.parametrize(
    "value",
    [
        il.Bloom(5, tint=(1, 0.1, 1 / 3), name="glow"),
        il.Colormap(stops=["#000", "#fff"], range=(0, 2), over="#f00"),
        il.Custom("// '''\nfloat pixel(float x) { return x * k.y + c; }", params={"k": (1, 2), "c": 0.1}),
        il.Camera(fov_y=40, camera_to_world=np.eye(4)),
        il.Pipeline([il.Grade(tint=0.1), il.Grade(), il.Encode(bits=10)], working_space="acescg"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_reprs_and_pickles_make_the_same_value(value):
    for again in (eval(repr(value), vars(il)), pickle.loads(pickle.dumps(value)), copy.deepcopy(value)):
        assert again == value
        assert hash(again) == hash(value)
    assert value != type(value)(fov_y=1) if type(value) is il.Camera else value != type(value)()


def test_a_recipe_is_the_file_that_the_command_takes(chain, frame, tmp_path):
    chain.save(tmp_path / "look.toml")
    assert il.Pipeline.load(tmp_path / "look.toml") == il.Pipeline.from_recipe(chain.to_recipe()) == chain
    command = ["isolume", "render", "demo:96x54", "--recipe", "look.toml", "-o", "out.png"]
    subprocess.run(command, cwd=tmp_path, check=True)
    np.testing.assert_array_equal(il.read(tmp_path / "out.png").color, chain.run(frame))


def test_replace_makes_a_new_pipeline():
    pipe = il.Pipeline([il.Grade(), il.Grade(), il.Grade(name="look")])
    changed = pipe.replace({"grade_2.contrast": 2, "look.gain": [1, 2, 3], "math": "native"})
    assert [stage.name for stage in changed] == ["grade", "grade_2", "look"]
    assert [stage.contrast for stage in changed] == [1, 2, 1]
    assert (changed["look"].gain, changed.settings["math"]) == ((1, 2, 3), "native")
    assert (pipe["grade_2"].contrast, pipe.settings["math"]) == (1, "exact")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: il.Bloom(intensty=1), "did you mean 'intensity'"),
        (lambda: il.Bloom(13), "bloom.levels must be a whole number from 1 to 12, not 13"),
        (lambda: il.Bloom(10**30), "bloom.levels must be"),
        (lambda: il.Bloom(True), "bloom.levels must be"),
        (lambda: il.Bloom(intensity=float("nan")), "bloom.intensity must be"),
        (lambda: il.Bloom(intensity="0.5"), "bloom.intensity must be"),
        (lambda: il.Bloom(tint=[1, "x", 2]), "bloom.tint must be one number or three"),
        (lambda: il.Bloom(tint=object()), "bloom.tint must be"),
        (lambda: il.Tonemap("agz"), "did you mean 'agx'"),
        (lambda: il.Lut(), "lut.table is not set"),
        (lambda: il.Lut(pathlib.Path("missing.cube")), "missing.cube"),
        (lambda: il.Camera(), "fov_y or fov_x"),
        (lambda: il.Camera(fovy=40), "did you mean 'fov_y'"),
        (lambda: il.Camera(projection=np.eye(3)), "16 numbers"),
        (lambda: il.Pipeline([il.Bloom]), r"such as Bloom\(\)"),
        (lambda: il.Pipeline("look.toml"), "Pipeline.load"),
        (lambda: il.Pipeline(workingspace="acescg"), "did you mean 'working_space'"),
        (lambda: il.Pipeline([il.Bloom()]).replace({"bloom.level": 1}), "did you mean 'levels'"),
        (lambda: il.Pipeline([il.Bloom()]).replace({"grade.tint": 1}), "no stage 'grade'"),
        (lambda: il.Pipeline([il.Bloom()])["blom"], "did you mean 'bloom'"),
        (lambda: il.Pipeline([il.Tonemap(), il.Bloom()]).run(np.ones((4, 4))), "put bloom before tonemap"),
        (lambda: il.set_threads(-1), "thread count"),
    ],
)
def test_a_bad_setting_is_named(call, message):
    with pytest.raises(il.Error, match=message) as raised:
        call()
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize("call", [lambda: il.Bloom(5, 0.1), lambda: il.Bloom(5, levels=5), il.Stage])
def test_a_wrong_call_is_a_type_error(call):
    with pytest.raises(TypeError):
        call()
