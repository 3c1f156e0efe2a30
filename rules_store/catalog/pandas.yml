- id: pandas-applymap
  language: python
  message: pandas 2.1 renamed `applymap` to `map`, which earlier versions do not have.
  before: $FRAME.applymap($FUNCTION)
  after: $FRAME.map($FUNCTION)
  examples:
    - before: clean = table.applymap(str.strip)
      after: clean = table.map(str.strip)
  counter_examples:
    - clean = applymap(str.strip)

- id: pandas-fillna-ffill
  language: python
  message: pandas 2.1 deprecates the `method` of `fillna`. `ffill` fills forward in the same way.
  before: $FRAME.fillna(method='ffill')
  after: $FRAME.ffill()
  examples:
    - before: prices = prices.fillna(method='ffill')
      after: prices = prices.ffill()
  counter_examples:
    - prices = prices.fillna(0)
    - prices = prices.fillna(method='ffill', downcast='infer')

- id: pandas-fillna-bfill
  language: python
  message: pandas 2.1 deprecates the `method` of `fillna`. `bfill` fills backward in the same
    way.
  before: $FRAME.fillna(method='bfill')
  after: $FRAME.bfill()
  examples:
    - before: prices = prices.fillna(method='bfill')
      after: prices = prices.bfill()
  counter_examples:
    - prices = prices.fillna(0)
    - prices = prices.fillna(method='bfill', downcast='infer')

- id: pandas-delim-whitespace
  language: python
  message: >-
    pandas 2.2 deprecates `delim_whitespace`, for which it has a separator that does the same.
  imports: import pandas as pd
  before: pd.read_csv($FILE, delim_whitespace=True)
  after: pd.read_csv($FILE, sep=r'\s+')
  examples:
    - before: table = pd.read_csv(path, delim_whitespace=True)
      after: table = pd.read_csv(path, sep=r'\s+')
  counter_examples:
    - table = pd.read_csv(path, delim_whitespace=False)

- id: pandas-np
  language: python
  message: pandas 2.0 removed `pd.np`, which was NumPy itself.
  imports: |
    import numpy as np
    import pandas as pd
  before: pd.np
  after: np
  examples:
    - before: gap = pd.np.nan
      after: gap = np.nan
  counter_examples:
    - |
      from .compat import pd
      gap = pd.np.nan

- id: pandas-json-normalize
  language: python
  message: pandas 2.0 has `json_normalize` only at its top level, where it moved in 1.0.
  imports: import pandas as pd
  before: pd.io.json.json_normalize
  after: pd.json_normalize
  examples:
    - before: table = pd.io.json.json_normalize(rows)
      after: table = pd.json_normalize(rows)
  counter_examples:
    - |
      from .compat import pd
      table = pd.io.json.json_normalize(rows)

- id: pandas-assert-frame-equal
  language: python
  message: >-
    pandas 2.0 removed `pandas.util.testing`. The same `assert_frame_equal` is in `pandas.testing`.
  imports: import pandas as pd
  before: pd.util.testing.assert_frame_equal
  after: pd.testing.assert_frame_equal
  examples:
    - before: pd.util.testing.assert_frame_equal(got, wanted)
      after: pd.testing.assert_frame_equal(got, wanted)
  counter_examples:
    - |
      from .compat import pd
      pd.util.testing.assert_frame_equal(got, wanted)

- id: pandas-assert-series-equal
  language: python
  message: >-
    pandas 2.0 removed `pandas.util.testing`. The same `assert_series_equal` is in `pandas.testing`.
  imports: import pandas as pd
  before: pd.util.testing.assert_series_equal
  after: pd.testing.assert_series_equal
  examples:
    - before: pd.util.testing.assert_series_equal(got, wanted)
      after: pd.testing.assert_series_equal(got, wanted)
  counter_examples:
    - |
      from .compat import pd
      pd.util.testing.assert_series_equal(got, wanted)
