"""NumPy doing the two published kinds of training.

It reads a problem as JSON, and prints the CPU nanoseconds of the work and the RMSE reached.
Large arrays are allocated once, Gram matrices go through BLAS's syrk, and systems through
LAPACK's Cholesky solver.
"""

import json
import sys
import time

import numpy as np
from scipy.linalg import get_lapack_funcs


def with_ones(a):
    return np.hstack([a, np.ones((len(a), 1), a.dtype)])


def solve(gram, ridge, right):
    """Overwrites gram. It gives None if the system is not positive definite."""
    gram.flat[:: len(gram) + 1] += ridge
    _, solution, failed = get_lapack_funcs("posv", (gram,))(gram.T, right, lower=True, overwrite_a=True)
    return None if failed else solution


def search(x, y, problem, random):
    """PSO-GSA over the input weights of an ELM, with the training RMSE as fitness."""
    nodes, population, steps, dtype = problem["sizes"][1], problem["population"], problem["steps"], x.dtype
    negated, y = -with_ones(x), y.ravel() - y.mean()
    h = np.empty((len(x), nodes), dtype)

    def fitness(particle):
        np.matmul(negated, particle.reshape(-1, nodes), out=h)
        np.exp(h, out=h)
        np.add(h, 1, out=h)
        np.divide(1, h, out=h)
        output = solve(h.T @ h, problem["ridge"], y @ h)
        if output is None:
            return y.std()
        errors = h @ output - y
        return np.sqrt(errors @ errors / len(y))

    shape = (population, negated.shape[1] * nodes)
    position, velocity = 2 * random.random(shape, dtype) - 1, np.zeros(shape, dtype)
    best, least = None, np.inf
    for step in range(steps + 1):
        values = np.array([fitness(particle) for particle in position], dtype)
        if values.min() < least:
            best, least = position[values.argmin()].copy(), values.min()
        if step == steps:
            return least
        mass = values.max() - values + 1e-12
        products = position @ position.T
        distance = np.sqrt(np.maximum(products.diagonal() + products.diagonal()[:, None] - 2 * products, 1e-6))
        pull = random.random(distance.shape, dtype) * (mass / mass.sum()) / distance
        pull *= float(np.sqrt(shape[1]) * np.exp(-20 * step / steps))
        np.fill_diagonal(pull, 0)
        np.fill_diagonal(pull, -pull.sum(axis=1))
        inertia, r1, r2 = random.random((3, *shape), dtype)
        velocity = inertia * velocity + 0.5 * r1 * (pull @ position) + 1.5 * r2 * (best - position)
        position += velocity
        velocity[np.abs(position) > 1] *= -0.5
        np.clip(position, -1, 1, out=position)


def descent(x, y, problem, random):
    """Levenberg-Marquardt on a network of two tanh layers, with the whole Jacobian in memory."""
    sizes, dtype = problem["sizes"], x.dtype
    shapes = [(inputs + 1, outputs) for inputs, outputs in zip(sizes, sizes[1:])]
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    weights = np.concatenate([random.uniform(-1, 1, rows * columns) * np.sqrt(3 / rows) for rows, columns in shapes]).astype(dtype)
    a0, jacobian = with_ones(x), np.zeros((*y.shape, ends[-1]), dtype)
    first, second, third = (part.reshape(*y.shape, *shape) for part, shape in zip(np.split(jacobian, ends[:-1], axis=2), shapes))

    def forward(weights):
        w1, w2, w3 = (part.reshape(shape) for part, shape in zip(np.split(weights, ends[:-1]), shapes))
        a1 = with_ones(np.tanh(a0 @ w1))
        a2 = with_ones(np.tanh(a1 @ w2))
        return w2, w3, a1, a2, (a2 @ w3 - y).ravel()

    state, damping = forward(weights), 0.01 * y.size
    for _ in range(problem["steps"]):
        w2, w3, a1, a2, errors = state
        d2 = w3[:-1].T * (1 - a2[:, None, :-1] ** 2)
        d1 = (d2 @ w2[:-1].T) * (1 - a1[:, None, :-1] ** 2)
        np.multiply(a0[:, None, :, None], d1[:, :, None, :], out=first)
        np.multiply(a1[:, None, :, None], d2[:, :, None, :], out=second)
        for k in range(sizes[-1]):
            third[:, k, :, k] = a2
        flat = jacobian.reshape(y.size, -1)
        gram, gradient = flat.T @ flat, errors @ flat
        while True:
            change = solve(gram.copy(), damping, gradient)
            if change is not None and (state := forward(weights - change))[-1] @ state[-1] < errors @ errors:
                weights, damping = weights - change, damping / 3
                break
            damping *= 4
    return np.sqrt(np.mean(state[-1] ** 2))


def main():
    problem = json.load(sys.stdin)
    x = np.array(problem["x"], problem["precision"]).reshape(-1, problem["sizes"][0])
    y = np.array(problem["y"], problem["precision"]).reshape(len(x), -1)
    task = {"search": search, "descent": descent}[problem["task"]]
    started = time.process_time_ns()
    rmse = task(x, y, problem, np.random.default_rng(1))
    print(time.process_time_ns() - started, float(rmse))


if __name__ == "__main__":
    main()
