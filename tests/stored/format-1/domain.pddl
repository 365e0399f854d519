; A comment
(define (domain walk)
  (:requirements :adl)
  (:types room)
  (:predicates (at ?room - room) (door ?from ?to - room))
  (:action go
    :parameters (?from ?to - room)
    :precondition (and (at ?from) (or (door ?from ?to) (door ?to ?from)))
    :effect (and (not (at ?from)) (at ?to))))
