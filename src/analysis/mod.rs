//! What is learnt from runs: measures, expectations, recordings, studies and reports.
