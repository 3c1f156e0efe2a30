- id: jest-to-be-called
  language: javascript
  message: Jest 30 removed `toBeCalled`, an alias of `toHaveBeenCalled`.
  before: $EXPECTATION.toBeCalled
  after: $EXPECTATION.toHaveBeenCalled
  examples:
    - before: expect(order).not.toBeCalled();
      after: expect(order).not.toHaveBeenCalled();
  counter_examples:
    - const toBeCalled = matchers.pop();

- id: jest-to-be-called-times
  language: javascript
  message: Jest 30 removed `toBeCalledTimes`, an alias of `toHaveBeenCalledTimes`.
  before: $EXPECTATION.toBeCalledTimes
  after: $EXPECTATION.toHaveBeenCalledTimes
  examples:
    - before: expect(order).not.toBeCalledTimes(2);
      after: expect(order).not.toHaveBeenCalledTimes(2);
  counter_examples:
    - const toBeCalledTimes = matchers.pop();

- id: jest-to-be-called-with
  language: javascript
  message: Jest 30 removed `toBeCalledWith`, an alias of `toHaveBeenCalledWith`.
  before: $EXPECTATION.toBeCalledWith
  after: $EXPECTATION.toHaveBeenCalledWith
  examples:
    - before: expect(order).not.toBeCalledWith('tea', 2);
      after: expect(order).not.toHaveBeenCalledWith('tea', 2);
  counter_examples:
    - const toBeCalledWith = matchers.pop();
