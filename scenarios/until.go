package scenarios

// Recovered is the value of until with which a trial ends early.
const Recovered = "recovered"
