name: proved
profile: proved
vars:
  most_amount: 500
