# A guest house, with a binding under each failure policy and a view that lags behind.
#
# Its audit has a finding on purpose. No view shows `checkout_hour`, so a service that ignored
# MoveCheckout's hour would pass every scenario. Add the field to the view Bookings to close it.
#
#   specmut audit --path examples/oracle-fixture --target oracle-fixture
format: ess/23
system: oracle
version: v1
summary: Room bookings, and the housekeeping that each step of a stay sets off.

domains:
  - oracle.booking
  - oracle.housekeeping
