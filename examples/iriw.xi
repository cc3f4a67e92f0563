# Independent reads of independent writes: P2 and P3 see the two writes in opposite orders.
test IRIW
P0: (w,x,1)
P1: (w,y,1)
P2: (r,x,1).(r,y,0)
P3: (r,y,1).(r,x,0)
