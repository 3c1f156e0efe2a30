- id: unittest-assert-equals
  language: python
  message: Python 3.12 removed `TestCase.assertEquals`, an alias of `assertEqual`.
  before: self.assertEquals
  after: self.assertEqual
  examples:
    - before: |
        def test_it(self):
            self.assertEquals(total, 3)
      after: |
        def test_it(self):
            self.assertEqual(total, 3)
  counter_examples:
    - checks.assertEquals(total, 3)

- id: unittest-assert-not-equals
  language: python
  message: Python 3.12 removed `TestCase.assertNotEquals`, an alias of `assertNotEqual`.
  before: self.assertNotEquals
  after: self.assertNotEqual
  examples:
    - before: |
        def test_it(self):
            self.assertNotEquals(total, 0)
      after: |
        def test_it(self):
            self.assertNotEqual(total, 0)
  counter_examples:
    - checks.assertNotEquals(total, 0)

- id: unittest-assert-almost-equals
  language: python
  message: Python 3.12 removed `TestCase.assertAlmostEquals`, an alias of `assertAlmostEqual`.
  before: self.assertAlmostEquals
  after: self.assertAlmostEqual
  examples:
    - before: |
        def test_it(self):
            self.assertAlmostEquals(share, 0.5)
      after: |
        def test_it(self):
            self.assertAlmostEqual(share, 0.5)
  counter_examples:
    - checks.assertAlmostEquals(share, 0.5)

- id: unittest-assert-regexp-matches
  language: python
  message: Python 3.12 removed `TestCase.assertRegexpMatches`, an alias of `assertRegex`.
  before: self.assertRegexpMatches
  after: self.assertRegex
  examples:
    - before: |
        def test_it(self):
            self.assertRegexpMatches(text, '^ok')
      after: |
        def test_it(self):
            self.assertRegex(text, '^ok')
  counter_examples:
    - checks.assertRegexpMatches(text, '^ok')

- id: unittest-assert-raises-regexp
  language: python
  message: Python 3.12 removed `TestCase.assertRaisesRegexp`, an alias of `assertRaisesRegex`.
  before: self.assertRaisesRegexp
  after: self.assertRaisesRegex
  examples:
    - before: |
        def test_it(self):
            self.assertRaisesRegexp(KeyError, 'size', read)
      after: |
        def test_it(self):
            self.assertRaisesRegex(KeyError, 'size', read)
  counter_examples:
    - checks.assertRaisesRegexp(KeyError, 'size', read)

- id: unittest-assert-underscore
  language: python
  message: Python 3.12 removed `TestCase.assert_`, an alias of `assertTrue`.
  before: self.assert_
  after: self.assertTrue
  examples:
    - before: |
        def test_it(self):
            self.assert_(done)
      after: |
        def test_it(self):
            self.assertTrue(done)
  counter_examples:
    - checks.assert_(done)

- id: unittest-fail-unless
  language: python
  message: Python 3.12 removed `TestCase.failUnless`, an alias of `assertTrue`.
  before: self.failUnless
  after: self.assertTrue
  examples:
    - before: |
        def test_it(self):
            self.failUnless(done)
      after: |
        def test_it(self):
            self.assertTrue(done)
  counter_examples:
    - checks.failUnless(done)

- id: unittest-fail-if
  language: python
  message: Python 3.12 removed `TestCase.failIf`, an alias of `assertFalse`.
  before: self.failIf
  after: self.assertFalse
  examples:
    - before: |
        def test_it(self):
            self.failIf(done)
      after: |
        def test_it(self):
            self.assertFalse(done)
  counter_examples:
    - checks.failIf(done)

- id: unittest-make-suite
  language: python
  message: Python 3.13 removed `unittest.makeSuite`, which handed the class to a new loader.
  imports: import unittest
  before: unittest.makeSuite($CASE)
  after: unittest.TestLoader().loadTestsFromTestCase($CASE)
  examples:
    - before: suite = unittest.makeSuite(OrderTests)
      after: suite = unittest.TestLoader().loadTestsFromTestCase(OrderTests)
  counter_examples:
    - suite = unittest.makeSuite(OrderTests, 'check')
