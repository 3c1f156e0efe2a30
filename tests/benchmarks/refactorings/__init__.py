"""Leaves refactorings of real projects half done, and lets their own tests judge our fixes."""
