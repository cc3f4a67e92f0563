# Global process order with global write-read-write order. It allows the same tests as Causal.
version: 1
name: GPO+GWO
views:
  scope: process
  respects: [local, po, wo]
