; A night at the Gilded Heron. casino.toml has the styles, the captions and the pictures.
(define (domain casino)
  (:requirements :adl)
  (:types thing place secret - object
          character item - thing)
  (:constants
    wren baron courier waiter clerk croupier guard - character
    forecourt lobby tables bar washroom kitchen suite office lounge vault jetty - place
    room-key drops canister picks cocktail briefcase plates pistol charge chips winnings notebook phone - item
    courier-habit case-code vault-code - secret)
  (:predicates
    (at ?thing - thing ?place - place)
    (has ?who - character ?item - item)
    (knows ?who - character ?secret - secret)
    (wants ?who - character ?item - item)
    (disguised ?who ?as - character)
    (way ?from ?to - place)
    (open ?place - place)
    (staff-only ?place - place)
    (fits ?key - item ?place - place)
    (flimsy ?place - place)
    (secluded ?place - place)
    (portable ?item - item)
    (armed ?who - character)
    (same-size ?who - character)
    (down ?who - character)
    (hidden ?who - character)
    (spiked) (drowsy) (distracted) (case-shut) (rigged) (cameras-on) (alarm)
    (evening) (meeting) (midnight)
    (escaped))

  (:action go
    :parameters (?from ?to - place)
    :precondition (and (at wren ?from) (way ?from ?to)
                       (or (open ?to) (and (staff-only ?to) (disguised wren waiter))))
    :effect (and (not (at wren ?from)) (at wren ?to)))

  (:action take
    :parameters (?item - item ?place - place)
    :precondition (and (at wren ?place) (at ?item ?place) (portable ?item))
    :effect (and (not (at ?item ?place)) (has wren ?item)))

  ; Doors

  (:action unlock
    :parameters (?key - item ?from ?to - place)
    :precondition (and (at wren ?from) (way ?from ?to) (not (open ?to)) (has wren ?key) (fits ?key ?to))
    :effect (open ?to))

  (:action pick-lock
    :parameters (?from ?to - place)
    :precondition (and (at wren ?from) (way ?from ?to) (not (open ?to)) (flimsy ?to) (has wren picks))
    :effect (open ?to))

  (:action kick-door
    :parameters (?from ?to - place)
    :precondition (and (at wren ?from) (way ?from ?to) (not (open ?to)) (flimsy ?to))
    :effect (and (open ?to) (alarm)))

  ; Among the guests

  (:action check-in
    :parameters ()
    :precondition (and (at wren lobby) (at clerk lobby) (has clerk room-key) (not (alarm)))
    :effect (and (not (has clerk room-key)) (has wren room-key)))

  (:action tip-clerk
    :parameters ()
    :precondition (and (at wren lobby) (at clerk lobby) (not (knows wren courier-habit)) (not (alarm)))
    :effect (knows wren courier-habit))

  (:action watch-courier
    :parameters ()
    :precondition (and (at wren bar) (at courier bar) (not (down courier)) (not (knows wren courier-habit)))
    :effect (knows wren courier-habit))

  (:action buy-chips
    :parameters ()
    :precondition (and (at wren tables) (at croupier tables) (has croupier chips) (not (alarm)))
    :effect (and (not (has croupier chips)) (has wren chips)))

  (:action play-roulette
    :parameters ()
    :precondition (and (at wren tables) (at croupier tables) (has wren chips) (has croupier winnings) (not (alarm)))
    :effect (and (not (has wren chips)) (not (has croupier winnings)) (has wren winnings)))

  (:action eavesdrop
    :parameters ()
    :precondition (and (at wren bar) (at courier bar) (not (down courier)) (not (drowsy))
                       (not (knows wren case-code)))
    :effect (knows wren case-code))

  (:action spill-drink
    :parameters ()
    :precondition (and (at wren bar) (at courier bar) (not (down courier)) (not (distracted)))
    :effect (distracted))

  (:action pickpocket
    :parameters (?item - item)
    :precondition (and (at wren bar) (at courier bar) (distracted) (has courier ?item))
    :effect (and (not (has courier ?item)) (has wren ?item)))

  ; Getting someone alone

  (:action spike
    :parameters ()
    :precondition (and (at wren kitchen) (has wren drops) (has wren cocktail) (knows wren courier-habit))
    :effect (and (not (has wren drops)) (spiked)))

  (:action serve
    :parameters ()
    :precondition (and (at wren bar) (at courier bar) (disguised wren waiter) (has wren cocktail) (spiked))
    :effect (and (not (has wren cocktail)) (not (wants courier cocktail)) (drowsy)))

  (:action phone-courier
    :parameters (?place - place)
    :precondition (and (at wren ?place) (at phone ?place) (secluded ?place) (at courier bar) (not (down courier))
                       (forall (?who - character) (imply (at ?who ?place) (or (= ?who wren) (down ?who)))))
    :effect (and (not (at courier bar)) (at courier ?place)))

  (:action knock-out
    :parameters (?who - character ?place - place)
    :precondition (and (at wren ?place) (at ?who ?place) (not (= ?who wren)) (secluded ?place) (not (down ?who)))
    :effect (down ?who))

  (:action search
    :parameters (?who - character ?item - item ?place - place)
    :precondition (and (at wren ?place) (at ?who ?place) (down ?who) (not (hidden ?who))
                       (not (= ?who wren)) (has ?who ?item))
    :effect (and (not (has ?who ?item)) (has wren ?item)))

  (:action hide
    :parameters (?who - character ?place - place)
    :precondition (and (at wren ?place) (at ?who ?place) (down ?who) (not (hidden ?who))
                       (not (= ?who wren)) (secluded ?place))
    :effect (hidden ?who))

  (:action disguise
    :parameters (?who - character ?place - place)
    :precondition (and (at wren ?place) (at ?who ?place) (hidden ?who) (same-size ?who) (not (disguised wren ?who)))
    :effect (and (forall (?other - character) (when (not (= ?other ?who)) (not (disguised wren ?other))))
                 (disguised wren ?who)))

  (:action cut-cameras
    :parameters ()
    :precondition (and (at wren office) (cameras-on)
                       (forall (?who - character) (imply (at ?who office) (or (= ?who wren) (down ?who)))))
    :effect (not (cameras-on)))

  ; The briefcase

  (:action open-case
    :parameters ()
    :precondition (and (at wren suite) (has wren briefcase) (case-shut) (knows wren case-code))
    :effect (and (not (case-shut)) (has wren plates)))

  (:action shoot-case-open
    :parameters (?place - place)
    :precondition (and (at wren ?place) (or (= ?place suite) (= ?place lounge))
                       (has wren briefcase) (case-shut) (has wren pistol))
    :effect (and (not (case-shut)) (has wren plates) (alarm)))

  (:action rig-case
    :parameters ()
    :precondition (and (at wren suite) (has wren briefcase) (not (case-shut)) (has wren canister))
    :effect (and (not (has wren canister)) (rigged)))

  ; The lounge and the vault

  (:action pass-as-courier
    :parameters ()
    :precondition (and (at wren tables) (at guard tables) (meeting) (not (open lounge)) (not (alarm))
                       (disguised wren courier) (has wren briefcase) (not (has wren pistol)))
    :effect (open lounge))

  (:action bribe-guard
    :parameters ()
    :precondition (and (at wren tables) (at guard tables) (not (open lounge)) (has wren winnings) (not (alarm)))
    :effect (and (not (has wren winnings)) (not (wants guard winnings)) (open lounge)))

  (:action shoot
    :parameters (?who - character ?place - place)
    :precondition (and (at wren ?place) (at ?who ?place) (armed ?who) (not (down ?who)) (has wren pistol))
    :effect (and (down ?who) (alarm) (when (= ?who guard) (open lounge))))

  (:action hand-over
    :parameters ()
    :precondition (and (at wren lounge) (at baron lounge) (not (down baron))
                       (disguised wren courier) (has wren briefcase))
    :effect (and (not (has wren briefcase)) (has baron briefcase)))

  (:action spring-trap
    :parameters ()
    :precondition (and (at wren lounge) (at baron lounge) (has baron briefcase) (rigged))
    :effect (and (not (rigged)) (down baron)))

  (:action threaten-baron
    :parameters ()
    :precondition (and (at wren lounge) (at baron lounge) (not (down baron)) (has wren pistol) (not (cameras-on))
                       (not (knows wren vault-code)))
    :effect (knows wren vault-code))

  (:action tie-baron
    :parameters ()
    :precondition (and (at wren lounge) (at baron lounge) (not (down baron)) (knows wren vault-code))
    :effect (down baron))

  (:action read-notebook
    :parameters ()
    :precondition (and (at wren lounge) (has wren notebook) (not (knows wren vault-code)))
    :effect (knows wren vault-code))

  (:action open-vault
    :parameters ()
    :precondition (and (at wren lounge) (down baron) (knows wren vault-code) (not (open vault)) (not (midnight)))
    :effect (open vault))

  (:action blast-vault
    :parameters ()
    :precondition (and (at wren lounge) (has wren charge) (not (open vault)))
    :effect (and (not (has wren charge)) (open vault) (alarm)))

  ; Time passes only when the player waits, so a wait put earlier stands for a player who is late.

  (:action wait-for-drops
    :parameters ()
    :precondition (and (drowsy) (at courier bar))
    :effect (and (not (drowsy)) (not (at courier bar)) (at courier washroom) (down courier)))

  (:action wait-for-baron
    :parameters ()
    :precondition (evening)
    :effect (and (not (evening)) (meeting) (at baron lounge)
                 (when (at briefcase suite) (and (not (at briefcase suite)) (has baron briefcase)))))

  (:action wait-for-midnight
    :parameters ()
    :precondition (meeting)
    :effect (and (not (meeting)) (midnight)))

  ; Leaving

  (:action escape-by-launch
    :parameters ()
    :precondition (and (at wren jetty) (midnight))
    :effect (and (not (at wren jetty)) (escaped)))

  (:action escape-by-car
    :parameters ()
    :precondition (at wren forecourt)
    :effect (and (not (at wren forecourt)) (escaped))))
