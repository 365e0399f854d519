% What logic alone can say of rules of place. The layout decides the rest. The facts come from places.py.
#defined place_rule/8. #defined third/3.

% reaches(Measure, A, B, Level): A's measure of B is at that level or more. A level is a rank among the rules' amounts.
% The measures are how close two regions are, how far one is north, east or above the other, and whether it sees it.
asked(M, A, B, L) :- place_rule(_, M, 1, L, T, U, _, _), type(A, T), type(B, U), A != B.
asked(M, B, A, L) :- place_rule(_, M, -1, L, T, U, _, _), type(A, T), type(B, U), A != B.
{ reaches(M, A, B, L) } :- asked(M, A, B, L).
:- reaches(M, A, B, L), asked(M, A, B, Less), Less < L, not reaches(M, A, B, Less).
:- reaches(close, A, B, L), asked(close, B, A, Less), Less <= L, not reaches(close, B, A, Less).

counted(K, A, B) :- place_rule(K, M, 1, L, T, U, _, _), reaches(M, A, B, L), slot(A, T), slot(B, U).
counted(K, A, B) :- place_rule(K, M, -1, L, T, U, _, _), reaches(M, B, A, L), slot(A, T), slot(B, U).
:- place_rule(K, _, _, _, T, _, Min, Max), type(A, T), not Min <= #count { B : counted(K, A, B) } <= Max.

% A region includes what lies in it, so the two touch. `far` alone goes by the outer one's own ground.
#defined far_rule/1.
nested(A, B) :- inside(A, B).
nested(A, B) :- inside(B, A).
:- place_rule(K, close, _, _, T, U, _, _), not far_rule(K), type(A, T), type(B, U), nested(A, B), not counted(K, A, B).

% Nothing is north of itself, by however long a chain. The lines between the thirds of the map are links in such chains.
ordered(north; east; up).
#edge ((M, A), (M, B)) : reaches(M, A, B, _), ordered(M).
#edge ((M, R), (M, line(K))) : third(T, M, K), type(R, T).
#edge ((M, line(K + 1)), (M, R)) : third(T, M, K), type(R, T).
#edge ((M, line(K + 1)), (M, line(K))) : ordered(M), K = -1..1.
:- asked(M, A, B, L), type(A, T), type(B, U), third(T, M, J), third(U, M, K), J > K, not reaches(M, A, B, L).
