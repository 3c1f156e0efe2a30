- id: pytest-assert-true
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertTrue`, and shows the values when
    it fails.
  before: self.assertTrue($A)
  after: assert $A
  examples:
    - before: |
        def test_it(self):
            self.assertTrue(cart.is_empty())
      after: |
        def test_it(self):
            assert cart.is_empty()
  counter_examples:
    - |
      def test_it(self):
          self.assertTrue(cart.is_empty(), 'after checkout')

- id: pytest-assert-false
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertFalse`, and shows the values
    when it fails.
  before: self.assertFalse($A)
  after: assert not $A
  examples:
    - before: |
        def test_it(self):
            self.assertFalse(cart.items)
      after: |
        def test_it(self):
            assert not cart.items
    - before: |
        def test_it(self):
            self.assertFalse(paid or sent)
      after: |
        def test_it(self):
            assert not (paid or sent)
  counter_examples:
    - |
      def test_it(self):
          self.assertFalse(cart.items, 'after checkout')

- id: pytest-assert-is-none
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertIsNone`, and shows the values
    when it fails.
  before: self.assertIsNone($A)
  after: assert $A is None
  examples:
    - before: |
        def test_it(self):
            self.assertIsNone(cart.owner)
      after: |
        def test_it(self):
            assert cart.owner is None
  counter_examples:
    - |
      def test_it(self):
          self.assertIsNone(cart.owner, 'after checkout')

- id: pytest-assert-is-not-none
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertIsNotNone`, and shows the values
    when it fails.
  before: self.assertIsNotNone($A)
  after: assert $A is not None
  examples:
    - before: |
        def test_it(self):
            self.assertIsNotNone(cart.owner)
      after: |
        def test_it(self):
            assert cart.owner is not None
  counter_examples:
    - |
      def test_it(self):
          self.assertIsNotNone(cart.owner, 'after checkout')

- id: pytest-assert-is
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertIs`, and shows the values when
    it fails.
  before: self.assertIs($A, $B)
  after: assert $A is $B
  examples:
    - before: |
        def test_it(self):
            self.assertIs(cart.owner, user)
      after: |
        def test_it(self):
            assert cart.owner is user
  counter_examples:
    - |
      def test_it(self):
          self.assertIs(cart.owner, user, 'after checkout')

- id: pytest-assert-in
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertIn`, and shows the values when
    it fails.
  before: self.assertIn($A, $B)
  after: assert $A in $B
  examples:
    - before: |
        def test_it(self):
            self.assertIn('tea', cart)
      after: |
        def test_it(self):
            assert 'tea' in cart
  counter_examples:
    - |
      def test_it(self):
          self.assertIn('tea', cart, 'after checkout')

- id: pytest-assert-not-in
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertNotIn`, and shows the values
    when it fails.
  before: self.assertNotIn($A, $B)
  after: assert $A not in $B
  examples:
    - before: |
        def test_it(self):
            self.assertNotIn('tea', cart)
      after: |
        def test_it(self):
            assert 'tea' not in cart
  counter_examples:
    - |
      def test_it(self):
          self.assertNotIn('tea', cart, 'after checkout')

- id: pytest-assert-is-instance
  language: python
  message: >-
    Under pytest a plain `assert` makes the same check as `assertIsInstance`, and shows the values
    when it fails.
  before: self.assertIsInstance($A, $B)
  after: assert isinstance($A, $B)
  examples:
    - before: |
        def test_it(self):
            self.assertIsInstance(cart, Cart)
      after: |
        def test_it(self):
            assert isinstance(cart, Cart)
  counter_examples:
    - |
      def test_it(self):
          self.assertIsInstance(cart, Cart, 'after checkout')

- id: pytest-raises
  language: python
  message: >-
    Under pytest, `pytest.raises` expects the exception as `assertRaises` does, without needing
    a `TestCase`.
  imports: import pytest
  before: |
    with self.assertRaises($ERROR):
        $$$BODY
  after: |
    with pytest.raises($ERROR):
        $$$BODY
  examples:
    - before: |
        def test_it(self):
            with self.assertRaises(KeyError):
                cart.remove('tea')
      after: |
        def test_it(self):
            with pytest.raises(KeyError):
                cart.remove('tea')
  counter_examples:
    - |
      def test_it(self):
          with self.assertRaises(KeyError) as caught:
              cart.remove('tea')

- id: pytest-yield-fixture
  language: python
  message: pytest 6.2 deprecates `yield_fixture`, which only calls `fixture`.
  imports: import pytest
  before: pytest.yield_fixture
  after: pytest.fixture
  examples:
    - before: |
        @pytest.yield_fixture
        def cart():
            yield []
      after: |
        @pytest.fixture
        def cart():
            yield []
  counter_examples:
    - |
      from .compat import pytest
      @pytest.yield_fixture
      def cart():
          yield []
