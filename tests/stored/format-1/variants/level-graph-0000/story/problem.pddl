(define (problem level)
  (:domain locks)
  (:objects
    hero - player
    blade - item
    room-0 room-1 room-2 - room
    key-0-1 - key
    goal-2-0 - treasure
    door-0 - door)
  (:init
    (at hero room-0)
    (has hero blade)
    (at key-0-1 room-0)
    (at goal-2-0 room-2)
    (way room-0 room-1)
    (joins door-0 room-0 room-1)
    (locked room-0 room-1)
    (way room-1 room-0)
    (joins door-0 room-1 room-0)
    (locked room-1 room-0)
    (way room-1 room-2))
  (:goal (won)))
