// The part of ral's syntax that a profile may use.
//
// Tokens come from frontend/syntax, since fences must be counted, what ends a word depends on the
// brackets around it, and the limits are checked before this parser recurses.
//
// Keep every decision LL(1): the generated code is then plain switches, with no prediction to warm
// up at each launch. The labels are the syntax tree; ANTLR's own tree is not built.
parser grammar ProfileParser;

tokens {
  WORD,     // build/out
  LITERAL,  // 'text' or #'text'#
  QUOTED,   // "text with $splices"
  UNIT,     // ()
  INVALID,  // stands for a value whose error has been reported
  TAG,      // `name
  VARIABLE, // $name or $(name)
  OPEN,     // [
  INDEX,    // [ directly after a variable
  CLOSE,    // ]
  COLON,
  COMMA,    // never a trailing one
  SPREAD,   // ...
  LET,
  EQUALS,
  RETURN,
  END       // a newline outside brackets, or ;
}

script
  : statements+=statement* EOF
  ;

statement
  : (LET name=WORD EQUALS | RETURN)? body=value END
  ;

value
  : (WORD | LITERAL | QUOTED | UNIT | INVALID)
  | TAG payload=value?
  | VARIABLE path=fieldPath?
  | brackets=collection
  ;

fieldPath
  : (INDEX fields+=(WORD | LITERAL) CLOSE)+
  ;

collection
  : OPEN (emptyMap=COLON | entries+=entry (COMMA entries+=entry)*)? CLOSE
  ;

entry
  : SPREAD spread=value
  | head=value (COLON field=value)?
  ;
