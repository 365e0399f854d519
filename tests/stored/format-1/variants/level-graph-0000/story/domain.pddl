; The actions behind a graph with locks and keys. Bombs never run out.
(define (domain locks)
  (:requirements :adl)
  (:types thing room door power - object
          character item - thing
          player foe - character
          key prize switch treasure - item)
  (:predicates
    (at ?thing - thing ?room - room)
    (has ?who - character ?item - item)
    (way ?from ?to - room)
    (joins ?door - door ?from ?to - room)
    (locked ?from ?to - room)
    (walled ?from ?to - room)
    (barred ?from ?to - room)
    (barred-alike ?from ?to - room)
    (shutter ?from ?to - room)
    (needs ?from ?to - room ?power - power)
    (gives ?item - item ?power - power)
    (gained ?power - power)
    (pulled ?switch - switch)
    (guarded ?room - room)
    (won))

  (:action go
    :parameters (?who - player ?from ?to - room)
    :precondition (and (at ?who ?from) (way ?from ?to)
                       (not (locked ?from ?to)) (not (walled ?from ?to)) (not (barred ?from ?to))
                       (imply (shutter ?from ?to) (not (guarded ?from))))
    :effect (and (not (at ?who ?from)) (at ?who ?to)))

  (:action fight
    :parameters (?who - player ?foe - foe ?room - room)
    :precondition (and (at ?who ?room) (at ?foe ?room))
    :effect (and (not (at ?foe ?room)) (not (guarded ?room))))

  (:action take
    :parameters (?who - player ?key - key ?room - room)
    :precondition (and (at ?who ?room) (at ?key ?room) (not (guarded ?room)))
    :effect (and (not (at ?key ?room)) (has ?who ?key)))

  (:action win
    :parameters (?who - player ?prize - prize ?power - power ?room - room)
    :precondition (and (at ?who ?room) (at ?prize ?room) (gives ?prize ?power) (not (guarded ?room)))
    :effect (and (not (at ?prize ?room)) (has ?who ?prize) (gained ?power)))

  (:action pull
    :parameters (?who - player ?switch - switch ?power - power ?room - room)
    :precondition (and (at ?who ?room) (at ?switch ?room) (gives ?switch ?power) (not (pulled ?switch))
                       (not (guarded ?room)))
    :effect (and (pulled ?switch) (gained ?power)))

  (:action unlock
    :parameters (?who - player ?key - key ?door - door ?from ?to - room)
    :precondition (and (at ?who ?from) (has ?who ?key) (joins ?door ?from ?to) (locked ?from ?to))
    :effect (and (not (has ?who ?key)) (not (locked ?from ?to)) (not (locked ?to ?from))))

  (:action open
    :parameters (?who - player ?door - door ?from ?to - room)
    :precondition (and (at ?who ?from) (joins ?door ?from ?to) (barred ?from ?to)
                       (forall (?power - power) (imply (needs ?from ?to ?power) (gained ?power))))
    :effect (and (not (barred ?from ?to)) (when (barred-alike ?from ?to) (not (barred ?to ?from)))))

  (:action bomb
    :parameters (?who - player ?from ?to - room)
    :precondition (and (at ?who ?from) (walled ?from ?to))
    :effect (and (not (walled ?from ?to)) (not (walled ?to ?from))))

  (:action claim
    :parameters (?who - player ?treasure - treasure ?room - room)
    :precondition (and (at ?who ?room) (at ?treasure ?room) (not (guarded ?room)))
    :effect (and (not (at ?treasure ?room)) (has ?who ?treasure) (won))))
