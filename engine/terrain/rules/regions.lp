% Regions are numbered slots, and 0 is the root. The facts come from solver.py.
#defined optional/2. #defined may_hold/3. #defined may_link/2. #defined link_order/3. #defined dry/1.
#defined needs_link/2. #defined rule/6. #defined must_hold/2. #defined must_not_hold/2. #defined wished/1.

% Slots of a type fill in order.
{ region(R) } :- optional(R, _).
:- region(R), optional(R, Before), not region(Before).
type(R, T) :- slot(R, T), region(R).

{ parent(C, P) : may_hold(P, C, _) } = 1 :- region(C), C != 0.
:- parent(_, P), not region(P).
inside(C, P) :- parent(C, P).
inside(C, A) :- parent(C, P), inside(P, A).
:- region(C), C != 0, not inside(C, 0).

% A region's land is the outermost one that it reaches without crossing water. Roads stay on one land.
land(0, 0) :- dry(0).
land(R, R) :- dry(R), parent(R, P), not dry(P).
land(C, L) :- dry(C), parent(C, P), land(P, L).
together(A, B) :- may_link(A, B), land(A, L), land(B, L), not inside(A, B), not inside(B, A).
{ road(A, B) } :- together(A, B).
link(A, B) :- road(A, B).
link(B, A) :- road(A, B).
served(R) :- link(R, Other), slot(R, T), slot(Other, U), needs_link(T, U).
:- type(R, T), needs_link(T, _), not served(R).

:- rule(_, has, T, U, Min, Max), type(R, T), not Min <= #count { X : inside(X, R), slot(X, U) } <= Max.
:- rule(_, next, T, U, Min, Max), type(R, T), not Min <= #count { X : link(R, X), slot(X, U) } <= Max.
% A region is not beside itself.
company(K, P) :- rule(K, beside, T, _, _, _), parent(R, P), slot(R, T).
:- rule(K, beside, T, U, Min, Max), T != U, company(K, P), not Min <= #count { X : parent(X, P), slot(X, U) } <= Max.
:- rule(K, beside, T, T, Min, Max), company(K, P), not Min + 1 <= #count { X : parent(X, P), slot(X, T) } <= Max + 1.
:- rule(_, beside, T, _, Min, _), slot(0, T), Min > 0.

:- must_hold(A, C), not inside(C, A).
:- must_not_hold(A, C), inside(C, A).

% The seed's wishes: these counts, then these parents, then one road from each region to an earlier one.
#heuristic region(R) : optional(R, _), wished(R). [30000, true]
#heuristic region(R) : optional(R, _), not wished(R). [30000, false]
#heuristic parent(C, P) : may_hold(P, C, Priority). [Priority, true]
met(B, N) :- link_order(B, N, A), together(A, B).
met(B, N) :- link_order(B, N, _), met(B, N - 1).
#heuristic road(A, B) : link_order(B, N, A), not met(B, N - 1). [2, true]
#heuristic road(A, B) : may_link(A, B). [1, false]

#show parent/2.
#show road/2.
