- id: tensorflow-log
  language: python
  message: TensorFlow 2 has `tf.log` only as `tf.math.log`.
  imports: import tensorflow as tf
  before: tf.log
  after: tf.math.log
  examples:
    - before: value = tf.log(odds)
      after: value = tf.math.log(odds)
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.log(odds)

- id: tensorflow-ceil
  language: python
  message: TensorFlow 2 has `tf.ceil` only as `tf.math.ceil`.
  imports: import tensorflow as tf
  before: tf.ceil
  after: tf.math.ceil
  examples:
    - before: value = tf.ceil(steps)
      after: value = tf.math.ceil(steps)
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.ceil(steps)

- id: tensorflow-rsqrt
  language: python
  message: TensorFlow 2 has `tf.rsqrt` only as `tf.math.rsqrt`.
  imports: import tensorflow as tf
  before: tf.rsqrt
  after: tf.math.rsqrt
  examples:
    - before: value = tf.rsqrt(variance)
      after: value = tf.math.rsqrt(variance)
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.rsqrt(variance)

- id: tensorflow-is-nan
  language: python
  message: TensorFlow 2 has `tf.is_nan` only as `tf.math.is_nan`.
  imports: import tensorflow as tf
  before: tf.is_nan
  after: tf.math.is_nan
  examples:
    - before: value = tf.is_nan(loss)
      after: value = tf.math.is_nan(loss)
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.is_nan(loss)

- id: tensorflow-random-uniform
  language: python
  message: TensorFlow 2 has `tf.random_uniform` only as `tf.random.uniform`.
  imports: import tensorflow as tf
  before: tf.random_uniform
  after: tf.random.uniform
  examples:
    - before: value = tf.random_uniform([2, 3])
      after: value = tf.random.uniform([2, 3])
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.random_uniform([2, 3])

- id: tensorflow-random-normal
  language: python
  message: TensorFlow 2 has `tf.random_normal` only as `tf.random.normal`.
  imports: import tensorflow as tf
  before: tf.random_normal
  after: tf.random.normal
  examples:
    - before: value = tf.random_normal([2, 3])
      after: value = tf.random.normal([2, 3])
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.random_normal([2, 3])

- id: tensorflow-truncated-normal
  language: python
  message: TensorFlow 2 has `tf.truncated_normal` only as `tf.random.truncated_normal`.
  imports: import tensorflow as tf
  before: tf.truncated_normal
  after: tf.random.truncated_normal
  examples:
    - before: value = tf.truncated_normal([2, 3], stddev=0.1)
      after: value = tf.random.truncated_normal([2, 3], stddev=0.1)
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.truncated_normal([2, 3], stddev=0.1)

- id: tensorflow-fixed-len-feature
  language: python
  message: TensorFlow 2 has `tf.FixedLenFeature` only as `tf.io.FixedLenFeature`.
  imports: import tensorflow as tf
  before: tf.FixedLenFeature
  after: tf.io.FixedLenFeature
  examples:
    - before: value = tf.FixedLenFeature([], tf.int64)
      after: value = tf.io.FixedLenFeature([], tf.int64)
  counter_examples:
    - |
      import tensorflow as tf
      value = tf.compat.v1.FixedLenFeature([], tf.int64)

- id: tensorflow-to-float
  language: python
  message: TensorFlow 2 has no `tf.to_float`, which was a cast to `tf.float32`.
  imports: import tensorflow as tf
  before: tf.to_float($VALUE)
  after: tf.cast($VALUE, tf.float32)
  examples:
    - before: weights = tf.to_float(mask)
      after: weights = tf.cast(mask, tf.float32)
  counter_examples:
    - weights = tf.to_float(mask, name='weights')

- id: tensorflow-to-int32
  language: python
  message: TensorFlow 2 has no `tf.to_int32`, which was a cast to `tf.int32`.
  imports: import tensorflow as tf
  before: tf.to_int32($VALUE)
  after: tf.cast($VALUE, tf.int32)
  examples:
    - before: weights = tf.to_int32(mask)
      after: weights = tf.cast(mask, tf.int32)
  counter_examples:
    - weights = tf.to_int32(mask, name='weights')

- id: keras-load-img
  language: python
  message: >-
    `tf.keras.preprocessing` is deprecated. The same `load_img` is in `tf.keras.utils` since TensorFlow
    2.6.
  imports: import tensorflow as tf
  before: tf.keras.preprocessing.image.load_img
  after: tf.keras.utils.load_img
  examples:
    - before: image = tf.keras.preprocessing.image.load_img(path)
      after: image = tf.keras.utils.load_img(path)
  counter_examples:
    - |
      from .compat import tf
      image = tf.keras.preprocessing.image.load_img(path)

- id: keras-img-to-array
  language: python
  message: >-
    `tf.keras.preprocessing` is deprecated. The same `img_to_array` is in `tf.keras.utils` since
    TensorFlow 2.6.
  imports: import tensorflow as tf
  before: tf.keras.preprocessing.image.img_to_array
  after: tf.keras.utils.img_to_array
  examples:
    - before: image = tf.keras.preprocessing.image.img_to_array(photo)
      after: image = tf.keras.utils.img_to_array(photo)
  counter_examples:
    - |
      from .compat import tf
      image = tf.keras.preprocessing.image.img_to_array(photo)

- id: keras-rescaling
  language: python
  message: >-
    Keras 3 has no `layers.experimental`. The same `Rescaling` is in `layers` since TensorFlow
    2.6.
  imports: import tensorflow as tf
  before: tf.keras.layers.experimental.preprocessing.Rescaling
  after: tf.keras.layers.Rescaling
  examples:
    - before: scale = tf.keras.layers.experimental.preprocessing.Rescaling(1 / 255)
      after: scale = tf.keras.layers.Rescaling(1 / 255)
  counter_examples:
    - |
      from .compat import tf
      scale = tf.keras.layers.experimental.preprocessing.Rescaling(1 / 255)
