# Fuzzing with libFuzzer.
