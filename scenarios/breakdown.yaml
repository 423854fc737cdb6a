name: breakdown
traffic: [{name: users, rate: 1000}]
strategies: [{name: naive}]
