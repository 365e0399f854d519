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
    (safe ?room - room))

  ; Until an enemy is dealt with, nothing else can be done in its room.
  (:derived (safe ?room - room)
    (not (exists (?foe - character) (and (enemy ?foe) (hostile ?foe) (at ?foe ?room) (not (slipped ?foe))))))

  (:action go
    :parameters (?who - character ?from ?to - room)
    :precondition (and (player ?who) (at ?who ?from) (safe ?from)
                       (door ?from ?to) (not (locked ?from ?to)) (not (barred ?from ?to)))
    :effect (and (not (at ?who ?from)) (at ?who ?to)))

  (:action unlock
    :parameters (?who - character ?key - item ?from ?to - room)
    :precondition (and (player ?who) (at ?who ?from) (safe ?from)
                       (has ?who ?key) (opens ?key ?from ?to) (locked ?from ?to))
    :effect (and (not (locked ?from ?to)) (not (locked ?to ?from))
                 (when (single-use ?key) (and (not (has ?who ?key)) (spent ?key)))))

  (:action pull-lever
    :parameters (?who - character ?room ?from ?to - room)
    :precondition (and (player ?who) (at ?who ?room) (safe ?room) (lever ?room ?from ?to) (locked ?from ?to))
    :effect (and (not (locked ?from ?to)) (not (locked ?to ?from))))

  (:action take
    :parameters (?who - character ?item - item ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (safe ?room) (at ?item ?room))
    :effect (and (not (at ?item ?room)) (has ?who ?item)))

  (:action talk
    :parameters (?who ?other - character ?room - room)
    :precondition (and (player ?who) (not (player ?other)) (at ?who ?room) (at ?other ?room) (safe ?room)
                       (not (met ?other)) (not (hostile ?other)) (not (defeated ?other)))
    :effect (met ?other))

  (:action give
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (safe ?room) (met ?other)
                       (has ?who ?item) (wants ?other ?item) (asking ?other))
    :effect (and (not (has ?who ?item)) (spent ?item) (not (asking ?other)) (not (wants ?other ?item)) (satisfied ?other)))

  (:action receive
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (safe ?room) (met ?other)
                       (has ?other ?item) (not (asking ?other)) (not (captive ?other)) (not (defeated ?other)))
    :effect (and (not (has ?other ?item)) (has ?who ?item)))

  (:action bribe
    :parameters (?who - character ?item - item ?other - character ?room - room)
    :precondition (and (player ?who) (at ?who ?room) (at ?other ?room) (hostile ?other)
                       (has ?who ?item) (wants ?other ?item))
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
                   (when (and (disturbs ?event ?thing) (not (player ?holder))) (not (has ?holder ?thing)))))))
