//! RML and RCSS to draw lists.
