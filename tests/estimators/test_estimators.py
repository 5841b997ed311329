import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import estimator_checks_generator

from mlp_lab import DivergenceError, MLPClassifier, MLPRegressor
from mlp_lab.engine.layers import Activation
from mlp_lab.estimators import fitting

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]
WINE = datasets.load_wine(return_X_y=True)
DIABETES = datasets.load_diabetes(return_X_y=True, scaled=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("estimator", "check"),
    [
        pytest.param(estimator, check, id=f"{kind.__name__}-{check.func.__name__}")
        for kind in (MLPClassifier, MLPRegressor)
        for estimator, check in estimator_checks_generator(kind(epochs=30))
    ],
)
def test_scikit_learns_own_checks(estimator, check):
    if check.func.__name__ == "check_array_api_input":  # It needs this before SciPy is imported.
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SCIPY_ARRAY_API", "1")
            return check(estimator)
    return check(estimator)


@pytest.mark.parametrize("seed", range(5))
def test_xor_from_lists_with_defaults(seed):
    labels = ["no", "yes", "yes", "no"]
    assert MLPClassifier(seed=seed).fit(XOR, labels).predict(XOR).tolist() == labels
    numbers = MLPRegressor(seed=seed).fit(XOR, [0, 1, 1, 0]).predict(XOR)
    assert numbers == pytest.approx([0, 1, 1, 0], abs=0.05)


@pytest.mark.slow
def test_defaults_do_well_on_raw_data():
    assert cross_val_score(MLPClassifier(), *WINE, cv=3).mean() > 0.95
    assert cross_val_score(MLPRegressor(), *DIABETES, cv=3).mean() > 0.35


def test_units_change_nothing():
    inputs, targets = DIABETES
    plain = MLPRegressor(epochs=3).fit(inputs, targets).predict(inputs)
    moved = inputs * np.logspace(-8, 8, 10) + np.logspace(-8, 8, 10) * 1e4
    other = MLPRegressor(epochs=3).fit(moved, 1e6 * targets - 5e9).predict(moved)
    assert (other + 5e9) / 1e6 == pytest.approx(plain, rel=1e-3)


def test_a_column_that_was_constant_is_ignored():
    model = MLPRegressor(epochs=2).fit([[x, 0.1] for x in range(7)], range(7))
    assert model.predict([[1, 0.1]]) == model.predict([[1, 1e6]])


def test_without_hidden_layers_it_finds_least_squares():
    inputs, targets = datasets.make_regression(200, 4, n_targets=2, noise=5, random_state=0)
    ours = MLPRegressor((), weight_decay=0, batch_size=200, epochs=800).fit(inputs, targets)
    exact = LinearRegression().fit(inputs, targets)
    assert ours.network_.dense[0].weights == pytest.approx(exact.coef_, abs=1e-3)


def test_a_search_over_a_pipeline_on_a_data_frame():
    table = pd.DataFrame({"a": list("xxyy") * 10, "b": list("xyxy") * 10})
    labels = pd.Series(np.where(table.a == table.b, "same", "different"))
    pipeline = make_pipeline(OneHotEncoder(sparse_output=False), MLPClassifier(epochs=40))
    grid = {"mlpclassifier__hidden": [(), np.array([16])], "mlpclassifier__seed": np.arange(2)}
    search = GridSearchCV(pipeline, grid, cv=2).fit(table, labels)
    assert (search.best_score_, len(search.best_params_["mlpclassifier__hidden"])) == (1, 1)


def test_the_curve_ends_on_the_fitted_models_loss():
    model = MLPClassifier(epochs=4, drop=[0.1, 0.5]).fit(*WINE)
    assert len(model.loss_curve_) == model.n_iter_ == 4
    expected = log_loss(WINE[1], model.predict_proba(WINE[0]))
    assert model.loss_curve_[-1] == pytest.approx(expected, rel=1e-3)


def test_early_stopping_keeps_the_best_epoch():
    settings = {"early_stopping": True, "patience": 3, "cooldown": 0}
    model = MLPRegressor(**settings).fit(*DIABETES)
    assert model.n_iter_ == model.best_epoch_ + 3 < 100
    assert model.best_epoch_ == np.argmin(model.validation_loss_curve_) + 1
    shorter = MLPRegressor(epochs=model.best_epoch_, **settings).fit(*DIABETES)
    assert (shorter.predict(DIABETES[0]) == model.predict(DIABETES[0])).all()


def test_divergence_is_explained_and_leaves_no_model():
    model = MLPRegressor(epochs=2).fit(*DIABETES).set_params(optimizer="sgd", learning_rate=50)
    with pytest.raises(DivergenceError, match=r"blew up at step \d.*learning_rate, which is 50"):
        model.fit(*DIABETES)
    with pytest.raises(NotFittedError):
        model.predict(DIABETES[0])
    with pytest.warns(ConvergenceWarning, match="raised the loss"):
        MLPRegressor(learning_rate=30, epochs=2).fit(*DIABETES)


def test_only_a_long_fit_shows_progress(capsys, monkeypatch):
    MLPClassifier(epochs=1).fit(XOR, [0, 1, 1, 0])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(fitting, "QUIET_SECONDS", 0)
    MLPClassifier(epochs=3).fit(XOR, [0, 1, 1, 0])
    assert "3/3" in capsys.readouterr().err


def test_an_activation_of_ones_own():
    sine = Activation("sine", np.sin, lambda z, h: np.cos(z))
    assert MLPClassifier(8, sine).fit(XOR, [0, 1, 1, 0]).score(XOR, [0, 1, 1, 0]) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden": (4, 0)}, r"hidden=\(4, 0\) cannot be used: it should be greater"),
        (
            {"activation": "Relu"},
            "activation='Relu' cannot be used: it should be 'identity', 'relu'",
        ),
        ({"learning_rate": -1}, "learning_rate=-1"),
        ({"drop": (0.1, 0.2, 0.3)}, "one for each of the 2 hidden layers"),
        ({"early_stopping": True}, "no example to validate on"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        MLPClassifier(**settings).fit(XOR, [0, 1, 1, 0])


def test_importing_the_package_imports_no_library():
    code = "import sys, mlp_lab; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
