- id: numpy-alltrue
  language: python
  message: NumPy 2.0 removed `alltrue`, another name for `all`.
  imports: import numpy as np
  before: np.alltrue
  after: np.all
  examples:
    - before: ok = np.alltrue(mask, axis=0)
      after: ok = np.all(mask, axis=0)
  counter_examples:
    - |
      import cupy as np
      ok = np.alltrue(mask, axis=0)

- id: numpy-sometrue
  language: python
  message: NumPy 2.0 removed `sometrue`, another name for `any`.
  imports: import numpy as np
  before: np.sometrue
  after: np.any
  examples:
    - before: hit = np.sometrue(mask)
      after: hit = np.any(mask)
  counter_examples:
    - |
      import cupy as np
      hit = np.sometrue(mask)

- id: numpy-product
  language: python
  message: NumPy 2.0 removed `product`, another name for `prod`.
  imports: import numpy as np
  before: np.product
  after: np.prod
  examples:
    - before: size = np.product(shape)
      after: size = np.prod(shape)
  counter_examples:
    - |
      import cupy as np
      size = np.product(shape)

- id: numpy-cumproduct
  language: python
  message: NumPy 2.0 removed `cumproduct`, another name for `cumprod`.
  imports: import numpy as np
  before: np.cumproduct
  after: np.cumprod
  examples:
    - before: growth = np.cumproduct(rates)
      after: growth = np.cumprod(rates)
  counter_examples:
    - |
      import cupy as np
      growth = np.cumproduct(rates)

- id: numpy-round
  language: python
  message: NumPy 2.0 removed `round_`, another name for `round`.
  imports: import numpy as np
  before: np.round_
  after: np.round
  examples:
    - before: price = np.round_(cost, 2)
      after: price = np.round(cost, 2)
  counter_examples:
    - |
      import cupy as np
      price = np.round_(cost, 2)

- id: numpy-float-underscore
  language: python
  message: NumPy 2.0 removed `float_`, another name for `float64`.
  imports: import numpy as np
  before: np.float_
  after: np.float64
  examples:
    - before: grid = np.zeros(3, dtype=np.float_)
      after: grid = np.zeros(3, dtype=np.float64)
  counter_examples:
    - |
      import cupy as np
      grid = np.zeros(3, dtype=np.float_)

- id: numpy-complex-underscore
  language: python
  message: NumPy 2.0 removed `complex_`, another name for `complex128`.
  imports: import numpy as np
  before: np.complex_
  after: np.complex128
  examples:
    - before: wave = np.zeros(3, dtype=np.complex_)
      after: wave = np.zeros(3, dtype=np.complex128)
  counter_examples:
    - |
      import cupy as np
      wave = np.zeros(3, dtype=np.complex_)

- id: numpy-string-underscore
  language: python
  message: NumPy 2.0 removed `string_`, another name for `bytes_`.
  imports: import numpy as np
  before: np.string_
  after: np.bytes_
  examples:
    - before: tag = np.string_(name)
      after: tag = np.bytes_(name)
  counter_examples:
    - |
      import cupy as np
      tag = np.string_(name)

- id: numpy-unicode-underscore
  language: python
  message: NumPy 2.0 removed `unicode_`, another name for `str_`.
  imports: import numpy as np
  before: np.unicode_
  after: np.str_
  examples:
    - before: labels = names.astype(np.unicode_)
      after: labels = names.astype(np.str_)
  counter_examples:
    - |
      import cupy as np
      labels = names.astype(np.unicode_)

- id: numpy-nan
  language: python
  message: NumPy 2.0 removed `NaN`, another name for `nan`.
  imports: import numpy as np
  before: np.NaN
  after: np.nan
  examples:
    - before: gap = np.NaN
      after: gap = np.nan
  counter_examples:
    - |
      import cupy as np
      gap = np.NaN

- id: numpy-inf
  language: python
  message: NumPy 2.0 removed `Inf`, another name for `inf`.
  imports: import numpy as np
  before: np.Inf
  after: np.inf
  examples:
    - before: best = np.Inf
      after: best = np.inf
  counter_examples:
    - |
      import cupy as np
      best = np.Inf

- id: numpy-infinity
  language: python
  message: NumPy 2.0 removed `Infinity`, another name for `inf`.
  imports: import numpy as np
  before: np.Infinity
  after: np.inf
  examples:
    - before: best = -np.Infinity
      after: best = -np.inf
  counter_examples:
    - |
      import cupy as np
      best = -np.Infinity

- id: numpy-infty
  language: python
  message: NumPy 2.0 removed `infty`, another name for `inf`.
  imports: import numpy as np
  before: np.infty
  after: np.inf
  examples:
    - before: limit = np.infty
      after: limit = np.inf
  counter_examples:
    - |
      import cupy as np
      limit = np.infty

- id: numpy-pinf
  language: python
  message: NumPy 2.0 removed `PINF`, another name for `inf`.
  imports: import numpy as np
  before: np.PINF
  after: np.inf
  examples:
    - before: upper = np.PINF
      after: upper = np.inf
  counter_examples:
    - |
      import cupy as np
      upper = np.PINF

- id: numpy-mat
  language: python
  message: NumPy 2.0 removed `mat`, another name for `asmatrix`.
  imports: import numpy as np
  before: np.mat
  after: np.asmatrix
  examples:
    - before: turn = np.mat(rows)
      after: turn = np.asmatrix(rows)
  counter_examples:
    - |
      import cupy as np
      turn = np.mat(rows)

- id: numpy-ninf
  language: python
  message: NumPy 2.0 removed `NINF`, which was negative infinity.
  imports: import numpy as np
  before: np.NINF
  after: -np.inf
  examples:
    - before: lower = np.NINF
      after: lower = -np.inf
  counter_examples:
    - |
      import cupy as np
      lower = np.NINF

- id: numpy-row-stack
  language: python
  message: NumPy 2.0 deprecates `row_stack`, another name for `vstack`.
  imports: import numpy as np
  before: np.row_stack
  after: np.vstack
  examples:
    - before: table = np.row_stack([top, bottom])
      after: table = np.vstack([top, bottom])
  counter_examples:
    - |
      import cupy as np
      table = np.row_stack([top, bottom])

- id: numpy-trapz
  language: python
  message: NumPy 2.0 renamed `trapz` to `trapezoid`, which earlier versions do not have.
  imports: import numpy as np
  before: np.trapz
  after: np.trapezoid
  examples:
    - before: area = np.trapz(heights, dx=0.5)
      after: area = np.trapezoid(heights, dx=0.5)
  counter_examples:
    - |
      import cupy as np
      area = np.trapz(heights, dx=0.5)

- id: numpy-float
  language: python
  message: NumPy 1.24 removed `np.float`, which was the built-in `float` itself.
  imports: import numpy as np
  before: np.float
  after: float
  examples:
    - before: column = values.astype(np.float)
      after: column = values.astype(float)
  counter_examples:
    - |
      import cupy as np
      column = values.astype(np.float)

- id: numpy-int
  language: python
  message: NumPy 1.24 removed `np.int`, which was the built-in `int` itself.
  imports: import numpy as np
  before: np.int
  after: int
  examples:
    - before: column = values.astype(np.int)
      after: column = values.astype(int)
  counter_examples:
    - |
      import cupy as np
      column = values.astype(np.int)

- id: numpy-object
  language: python
  message: NumPy 1.24 removed `np.object`, which was the built-in `object` itself.
  imports: import numpy as np
  before: np.object
  after: object
  examples:
    - before: column = values.astype(np.object)
      after: column = values.astype(object)
  counter_examples:
    - |
      import cupy as np
      column = values.astype(np.object)

- id: numpy-str
  language: python
  message: NumPy 1.24 removed `np.str`, which was the built-in `str` itself.
  imports: import numpy as np
  before: np.str
  after: str
  examples:
    - before: column = values.astype(np.str)
      after: column = values.astype(str)
  counter_examples:
    - |
      import cupy as np
      column = values.astype(np.str)

- id: numpy-math
  language: python
  message: NumPy 2.0 removed `np.math`, which was the standard library's module.
  imports: |
    import math
    import numpy as np
  before: np.math
  after: math
  examples:
    - before: ways = np.math.factorial(5)
      after: ways = math.factorial(5)
  counter_examples:
    - |
      import cupy as np
      ways = np.math.factorial(5)

- id: numpy-asscalar
  language: python
  message: NumPy 1.23 removed `asscalar`, which only called `item`.
  imports: import numpy as np
  before: np.asscalar($ARRAY)
  after: $ARRAY.item()
  examples:
    - before: loss = np.asscalar(total)
      after: loss = total.item()
    - before: loss = np.asscalar(total / count)
      after: loss = (total / count).item()
  counter_examples:
    - losses = map(np.asscalar, totals)

- id: numpy-msort
  language: python
  message: NumPy 2.0 removed `msort`, which sorted a copy along the first axis.
  imports: import numpy as np
  before: np.msort($ARRAY)
  after: np.sort($ARRAY, axis=0)
  examples:
    - before: ranked = np.msort(scores)
      after: ranked = np.sort(scores, axis=0)
  counter_examples:
    - |
      import torch
      ranked = torch.msort(scores)
