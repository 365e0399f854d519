; The actions behind every level that is made of rooms, doors, items, characters and events.
(define (domain quest)
  (:requirements :adl)
  (:types thing room event - object
          character item mover - thing
          gated - room)
  (:predicates
    (player ?who - character)
    (at ?thing - thing ?room - room)
    (has ?who - character ?item - thing)
    (door ?from ?to - room)
    (locked ?from ?to - room)
    (barred ?from ?to - room)
    (opens ?key - item ?from ?to - room)
    (single-use ?key - item)
    (lever ?room ?from ?to - room)
    (enemy ?who - character)
    (hostile ?who - character)
    (weak ?who - character)
    (beats ?item - item ?who - character)
    (defeated ?who - character)
    (slipped ?who - character)
    (captive ?who - character)
    (freed ?who - character)
    (met ?who - character)
    (wants ?who - character ?item - item)
    (asking ?who - character)
    (satisfied ?who - character)
    (due ?event - event)
    (follows ?later ?earlier - event)
    (bars ?event - event ?from ?to - room)
    (unbars ?event - event ?from ?to - room)
    (brings ?event - event ?thing - thing ?room - room)
    (disturbs ?event - event ?thing - thing)
    (spent ?thing - thing)
    (safe ?room - room)
    ; Of a heist
    (timed)
    (lost)
    (reckless)
    (guard ?who - character)
    (visits ?guard - character ?room - room)
    (fools ?item - item ?guard - character)
    (stuns ?item - item ?guard - character)
    (disguise ?item - item)
    (spendable ?item - item)
    (wearing ?who - character ?item - item)
    (restricted ?room - room)
    (admits ?room - room ?item - item)
    (off-limits ?room - room)
    (hiding ?room - room)
    (lure ?item - item)
    (alarmed ?item - item)
    (alarm-switch ?room - room)
    (alarm-cut)
    (alarm)
    (scheduled ?event - event))

  ; Until an enemy is dealt with, nothing else can be done in its room.
  (:derived (safe ?room - room)
    (not (exists (?foe - character) (and (at ?foe ?room) (enemy ?foe) (hostile ?foe) (not (slipped ?foe))))))

  (:action go
    :parameters (?who - character ?from ?to - room)
    :precondition (and (player ?who) (at ?who ?from) (safe ?from)
                       (door ?from ?to) (not (locked ?from ?to)) (not (barred ?from ?to))
                       (or (not (off-limits ?to)) (reckless)))
    :effect (and (not (at ?who ?from)) (at ?who ?to)))

  (:action unlock
    :parameters (?who - character ?key - item ?from ?to - room)
    :precondition (and (player ?who) (at ?who ?from) (safe ?from)
                       (has ?who ?key) (opens ?key ?from ?to) (locked ?from ?to)
                       (not (and (single-use ?key) (wearing ?who ?key))))
    :effect (and (not (locked ?from ?to)) (not (locked ?to ?from))
                 (when (single-use ?key) (and (not (has ?who ?key)) (spent ?key)))))

  (:action pull-lever
    :parameters (?who - character ?room ?from ?to - room)
    :precondition (and (player ?who) (at ?who ?room) (safe ?room) (lever ?room ?from ?to) (locked ?from ?to))
    :effect (and (not (locked ?from ?to)) (not (locked ?to ?from))))

  (:action take
    :parameters (?who - character ?item - item ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (safe ?room) (at ?item ?room))
    :effect (and (not (at ?item ?room)) (has ?who ?item)
                 (when (and (alarmed ?item) (not (alarm-cut))) (alarm))))

  (:action talk
    :parameters (?who ?other - character ?room - room)
    :precondition (and (player ?who) (not (player ?other)) (at ?who ?room) (at ?other ?room) (safe ?room)
                       (not (met ?other)) (not (hostile ?other)) (not (defeated ?other)) (not (guard ?other)))
    :effect (met ?other))

  (:action give
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (safe ?room) (met ?other)
                       (has ?who ?item) (wants ?other ?item) (asking ?other) (not (wearing ?who ?item)))
    :effect (and (not (has ?who ?item)) (spent ?item) (not (asking ?other)) (not (wants ?other ?item)) (satisfied ?other)))

  (:action receive
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (safe ?room) (met ?other)
                       (not (player ?other)) (has ?other ?item) (not (asking ?other)) (not (captive ?other)) (not (defeated ?other)))
    :effect (and (not (has ?other ?item)) (has ?who ?item)))

  (:action bribe
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (hostile ?other)
                       (has ?who ?item) (wants ?other ?item) (not (wearing ?who ?item)))
    :effect (and (not (has ?who ?item)) (spent ?item) (not (hostile ?other)) (not (asking ?other)) (not (wants ?other ?item))
                 (satisfied ?other)))

  (:action fight
    :parameters (?who ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (hostile ?other) (weak ?other))
    :effect (and (not (hostile ?other)) (defeated ?other)))

  (:action defeat
    :parameters (?who ?other - character ?item - item ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (hostile ?other)
                       (has ?who ?item) (beats ?item ?other))
    :effect (and (not (hostile ?other)) (defeated ?other)))

  (:action sneak
    :parameters (?who ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (hostile ?other) (weak ?other)
                       (not (slipped ?other)))
    :effect (slipped ?other))

  (:action pickpocket
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (hostile ?other) (slipped ?other)
                       (safe ?room) (has ?other ?item))
    :effect (and (not (has ?other ?item)) (has ?who ?item)))

  (:action loot
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (safe ?room) (defeated ?other)
                       (has ?other ?item))
    :effect (and (not (has ?other ?item)) (has ?who ?item)))

  (:action free
    :parameters (?who ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (safe ?room) (captive ?other))
    :effect (and (not (captive ?other)) (freed ?other)))

  (:action wait
    :parameters (?who - character ?event - event)
    :precondition (and (player ?who) (due ?event))
    :effect (and (not (due ?event))
                 (forall (?next - event) (when (follows ?next ?event) (due ?next)))
                 (forall (?from ?to - gated) (when (bars ?event ?from ?to) (barred ?from ?to)))
                 (forall (?from ?to - gated) (when (unbars ?event ?from ?to) (not (barred ?from ?to))))
                 (forall (?thing - mover ?room - room)
                   (when (and (brings ?event ?thing ?room) (not (spent ?thing)) (not (has ?who ?thing)))
                     (at ?thing ?room)))
                 (forall (?thing - mover ?old - room) (when (disturbs ?event ?thing) (not (at ?thing ?old))))
                 (forall (?thing - mover ?holder - character)
                   (when (and (disturbs ?event ?thing) (not (player ?holder))) (not (has ?holder ?thing))))))

  ; A heist. Where guards go and whom they catch is not PDDL, but the rules of a turn in timing/clock.py.
  (:action wait-turn
    :parameters (?who - character)
    :precondition (and (player ?who) (timed))
    :effect (and))

  (:action hide
    :parameters (?who - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (safe ?room) (hiding ?room))
    :effect (and))

  (:action wear
    :parameters (?who - character ?item - item)
    :precondition (and (player ?who) (has ?who ?item) (disguise ?item) (not (wearing ?who ?item)))
    :effect (and (wearing ?who ?item)
                 (forall (?old - item) (when (and (disguise ?old) (not (= ?old ?item))) (not (wearing ?who ?old))))
                 (forall (?room - room) (when (admits ?room ?item) (not (off-limits ?room))))
                 (forall (?room - room) (when (and (restricted ?room) (not (admits ?room ?item))) (off-limits ?room)))))

  ; Only to part with it, since a disguise never does harm.
  (:action take-off
    :parameters (?who - character ?item - item)
    :precondition (and (player ?who) (wearing ?who ?item) (spendable ?item))
    :effect (and (not (wearing ?who ?item)) (forall (?room - room) (when (restricted ?room) (off-limits ?room)))))

  (:action throw
    :parameters (?who - character ?item - item ?from ?to - room)
    :precondition (and (player ?who) (at ?who ?from) (safe ?from) (has ?who ?item) (lure ?item) (not (wearing ?who ?item))
                       (door ?from ?to) (not (locked ?from ?to)) (not (barred ?from ?to)))
    :effect (and (not (has ?who ?item)) (spent ?item)))

  (:action cut-alarm
    :parameters (?who - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (safe ?room) (alarm-switch ?room) (not (alarm-cut)))
    :effect (and (alarm-cut) (not (alarm))))

  ; In the same room, or by stepping in through an open door.
  (:action knock-out
    :parameters (?who ?other - character ?item - item ?from ?room - room)
    :precondition (and (player ?who) (at ?who ?from) (safe ?from) (has ?who ?item) (stuns ?item ?other)
                       (at ?other ?room) (not (defeated ?other))
                       (or (= ?from ?room)
                           (and (door ?from ?room) (not (locked ?from ?room)) (not (barred ?from ?room))
                                (or (not (off-limits ?room)) (reckless)))))
    :effect (and (defeated ?other) (not (at ?who ?from)) (at ?who ?room)))

  (:action overpower
    :parameters (?who ?other - character ?room - room)
    :precondition (and (player ?who) (reckless) (guard ?other) (at ?who ?room) (at ?other ?room) (not (defeated ?other)))
    :effect (defeated ?other))

  (:action lift
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (guard ?other) (at ?who ?room) (at ?other ?room) (safe ?room) (has ?other ?item)
                       (not (defeated ?other)) (not (alarm))
                       (exists (?worn - item) (and (wearing ?who ?worn) (fools ?worn ?other))))
    :effect (and (not (has ?other ?item)) (has ?who ?item)))

  ; The clock takes these two.
  (:action patrol
    :parameters (?guard - character ?room - room)
    :precondition (visits ?guard ?room)
    :effect (at ?guard ?room))

  (:action happen
    :parameters (?who - character ?event - event)
    :precondition (and (player ?who) (scheduled ?event))
    :effect (and (not (scheduled ?event))
                 (forall (?from ?to - gated) (when (bars ?event ?from ?to) (barred ?from ?to)))
                 (forall (?from ?to - gated) (when (unbars ?event ?from ?to) (not (barred ?from ?to))))
                 (forall (?thing - mover ?room - room)
                   (when (and (brings ?event ?thing ?room) (not (spent ?thing)) (not (has ?who ?thing)))
                     (at ?thing ?room)))
                 (forall (?thing - mover ?old - room) (when (disturbs ?event ?thing) (not (at ?thing ?old))))
                 (forall (?thing - mover ?holder - character)
                   (when (and (disturbs ?event ?thing) (not (player ?holder))) (not (has ?holder ?thing)))))))
