//! Files to series, with notes on how they were read.
