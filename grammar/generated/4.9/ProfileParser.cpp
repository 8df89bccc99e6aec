
// Generated from ProfileParser.g4 by ANTLR 4.9.2



#include "ProfileParser.h"


using namespace antlrcpp;
using namespace ral;
using namespace antlr4;

ProfileParser::ProfileParser(TokenStream *input) : Parser(input) {
  _interpreter = new atn::ParserATNSimulator(this, _atn, _decisionToDFA, _sharedContextCache);
}

ProfileParser::~ProfileParser() {
  delete _interpreter;
}

std::string ProfileParser::getGrammarFileName() const {
  return "ProfileParser.g4";
}

const std::vector<std::string>& ProfileParser::getRuleNames() const {
  return _ruleNames;
}

dfa::Vocabulary& ProfileParser::getVocabulary() const {
  return _vocabulary;
}


//----------------- ScriptContext ------------------------------------------------------------------

ProfileParser::ScriptContext::ScriptContext(ParserRuleContext *parent, size_t invokingState)
  : ParserRuleContext(parent, invokingState) {
}

tree::TerminalNode* ProfileParser::ScriptContext::EOF() {
  return getToken(ProfileParser::EOF, 0);
}

std::vector<ProfileParser::StatementContext *> ProfileParser::ScriptContext::statement() {
  return getRuleContexts<ProfileParser::StatementContext>();
}

ProfileParser::StatementContext* ProfileParser::ScriptContext::statement(size_t i) {
  return getRuleContext<ProfileParser::StatementContext>(i);
}


size_t ProfileParser::ScriptContext::getRuleIndex() const {
  return ProfileParser::RuleScript;
}


ProfileParser::ScriptContext* ProfileParser::script() {
  ScriptContext *_localctx = _tracker.createInstance<ScriptContext>(_ctx, getState());
  enterRule(_localctx, 0, ProfileParser::RuleScript);
  size_t _la = 0;

#if __cplusplus > 201703L
  auto onExit = finally([=, this] {
#else
  auto onExit = finally([=] {
#endif
    exitRule();
  });
  try {
    enterOuterAlt(_localctx, 1);
    setState(15);
    _errHandler->sync(this);
    _la = _input->LA(1);
    while ((((_la & ~ 0x3fULL) == 0) &&
      ((1ULL << _la) & ((1ULL << ProfileParser::WORD)
      | (1ULL << ProfileParser::LITERAL)
      | (1ULL << ProfileParser::QUOTED)
      | (1ULL << ProfileParser::UNIT)
      | (1ULL << ProfileParser::INVALID)
      | (1ULL << ProfileParser::TAG)
      | (1ULL << ProfileParser::VARIABLE)
      | (1ULL << ProfileParser::OPEN)
      | (1ULL << ProfileParser::LET)
      | (1ULL << ProfileParser::RETURN))) != 0)) {
      setState(12);
      dynamic_cast<ScriptContext *>(_localctx)->statementContext = statement();
      dynamic_cast<ScriptContext *>(_localctx)->statements.push_back(dynamic_cast<ScriptContext *>(_localctx)->statementContext);
      setState(17);
      _errHandler->sync(this);
      _la = _input->LA(1);
    }
    setState(18);
    match(ProfileParser::EOF);
   
  }
  catch (RecognitionException &e) {
    _errHandler->reportError(this, e);
    _localctx->exception = std::current_exception();
    _errHandler->recover(this, _localctx->exception);
  }

  return _localctx;
}

//----------------- StatementContext ------------------------------------------------------------------

ProfileParser::StatementContext::StatementContext(ParserRuleContext *parent, size_t invokingState)
  : ParserRuleContext(parent, invokingState) {
}

tree::TerminalNode* ProfileParser::StatementContext::END() {
  return getToken(ProfileParser::END, 0);
}

ProfileParser::ValueContext* ProfileParser::StatementContext::value() {
  return getRuleContext<ProfileParser::ValueContext>(0);
}

tree::TerminalNode* ProfileParser::StatementContext::LET() {
  return getToken(ProfileParser::LET, 0);
}

tree::TerminalNode* ProfileParser::StatementContext::EQUALS() {
  return getToken(ProfileParser::EQUALS, 0);
}

tree::TerminalNode* ProfileParser::StatementContext::RETURN() {
  return getToken(ProfileParser::RETURN, 0);
}

tree::TerminalNode* ProfileParser::StatementContext::WORD() {
  return getToken(ProfileParser::WORD, 0);
}


size_t ProfileParser::StatementContext::getRuleIndex() const {
  return ProfileParser::RuleStatement;
}


ProfileParser::StatementContext* ProfileParser::statement() {
  StatementContext *_localctx = _tracker.createInstance<StatementContext>(_ctx, getState());
  enterRule(_localctx, 2, ProfileParser::RuleStatement);

#if __cplusplus > 201703L
  auto onExit = finally([=, this] {
#else
  auto onExit = finally([=] {
#endif
    exitRule();
  });
  try {
    enterOuterAlt(_localctx, 1);
    setState(24);
    _errHandler->sync(this);
    switch (_input->LA(1)) {
      case ProfileParser::LET: {
        setState(20);
        match(ProfileParser::LET);
        setState(21);
        dynamic_cast<StatementContext *>(_localctx)->name = match(ProfileParser::WORD);
        setState(22);
        match(ProfileParser::EQUALS);
        break;
      }

      case ProfileParser::RETURN: {
        setState(23);
        match(ProfileParser::RETURN);
        break;
      }

      case ProfileParser::WORD:
      case ProfileParser::LITERAL:
      case ProfileParser::QUOTED:
      case ProfileParser::UNIT:
      case ProfileParser::INVALID:
      case ProfileParser::TAG:
      case ProfileParser::VARIABLE:
      case ProfileParser::OPEN: {
        break;
      }

    default:
      break;
    }
    setState(26);
    dynamic_cast<StatementContext *>(_localctx)->body = value();
    setState(27);
    match(ProfileParser::END);
   
  }
  catch (RecognitionException &e) {
    _errHandler->reportError(this, e);
    _localctx->exception = std::current_exception();
    _errHandler->recover(this, _localctx->exception);
  }

  return _localctx;
}

//----------------- ValueContext ------------------------------------------------------------------

ProfileParser::ValueContext::ValueContext(ParserRuleContext *parent, size_t invokingState)
  : ParserRuleContext(parent, invokingState) {
}

tree::TerminalNode* ProfileParser::ValueContext::WORD() {
  return getToken(ProfileParser::WORD, 0);
}

tree::TerminalNode* ProfileParser::ValueContext::LITERAL() {
  return getToken(ProfileParser::LITERAL, 0);
}

tree::TerminalNode* ProfileParser::ValueContext::QUOTED() {
  return getToken(ProfileParser::QUOTED, 0);
}

tree::TerminalNode* ProfileParser::ValueContext::UNIT() {
  return getToken(ProfileParser::UNIT, 0);
}

tree::TerminalNode* ProfileParser::ValueContext::INVALID() {
  return getToken(ProfileParser::INVALID, 0);
}

tree::TerminalNode* ProfileParser::ValueContext::TAG() {
  return getToken(ProfileParser::TAG, 0);
}

ProfileParser::ValueContext* ProfileParser::ValueContext::value() {
  return getRuleContext<ProfileParser::ValueContext>(0);
}

tree::TerminalNode* ProfileParser::ValueContext::VARIABLE() {
  return getToken(ProfileParser::VARIABLE, 0);
}

ProfileParser::FieldPathContext* ProfileParser::ValueContext::fieldPath() {
  return getRuleContext<ProfileParser::FieldPathContext>(0);
}

ProfileParser::CollectionContext* ProfileParser::ValueContext::collection() {
  return getRuleContext<ProfileParser::CollectionContext>(0);
}


size_t ProfileParser::ValueContext::getRuleIndex() const {
  return ProfileParser::RuleValue;
}


ProfileParser::ValueContext* ProfileParser::value() {
  ValueContext *_localctx = _tracker.createInstance<ValueContext>(_ctx, getState());
  enterRule(_localctx, 4, ProfileParser::RuleValue);
  size_t _la = 0;

#if __cplusplus > 201703L
  auto onExit = finally([=, this] {
#else
  auto onExit = finally([=] {
#endif
    exitRule();
  });
  try {
    setState(39);
    _errHandler->sync(this);
    switch (_input->LA(1)) {
      case ProfileParser::WORD:
      case ProfileParser::LITERAL:
      case ProfileParser::QUOTED:
      case ProfileParser::UNIT:
      case ProfileParser::INVALID: {
        enterOuterAlt(_localctx, 1);
        setState(29);
        _la = _input->LA(1);
        if (!((((_la & ~ 0x3fULL) == 0) &&
          ((1ULL << _la) & ((1ULL << ProfileParser::WORD)
          | (1ULL << ProfileParser::LITERAL)
          | (1ULL << ProfileParser::QUOTED)
          | (1ULL << ProfileParser::UNIT)
          | (1ULL << ProfileParser::INVALID))) != 0))) {
        _errHandler->recoverInline(this);
        }
        else {
          _errHandler->reportMatch(this);
          consume();
        }
        break;
      }

      case ProfileParser::TAG: {
        enterOuterAlt(_localctx, 2);
        setState(30);
        match(ProfileParser::TAG);
        setState(32);
        _errHandler->sync(this);

        _la = _input->LA(1);
        if ((((_la & ~ 0x3fULL) == 0) &&
          ((1ULL << _la) & ((1ULL << ProfileParser::WORD)
          | (1ULL << ProfileParser::LITERAL)
          | (1ULL << ProfileParser::QUOTED)
          | (1ULL << ProfileParser::UNIT)
          | (1ULL << ProfileParser::INVALID)
          | (1ULL << ProfileParser::TAG)
          | (1ULL << ProfileParser::VARIABLE)
          | (1ULL << ProfileParser::OPEN))) != 0)) {
          setState(31);
          dynamic_cast<ValueContext *>(_localctx)->payload = value();
        }
        break;
      }

      case ProfileParser::VARIABLE: {
        enterOuterAlt(_localctx, 3);
        setState(34);
        match(ProfileParser::VARIABLE);
        setState(36);
        _errHandler->sync(this);

        _la = _input->LA(1);
        if (_la == ProfileParser::INDEX) {
          setState(35);
          dynamic_cast<ValueContext *>(_localctx)->path = fieldPath();
        }
        break;
      }

      case ProfileParser::OPEN: {
        enterOuterAlt(_localctx, 4);
        setState(38);
        dynamic_cast<ValueContext *>(_localctx)->brackets = collection();
        break;
      }

    default:
      throw NoViableAltException(this);
    }
   
  }
  catch (RecognitionException &e) {
    _errHandler->reportError(this, e);
    _localctx->exception = std::current_exception();
    _errHandler->recover(this, _localctx->exception);
  }

  return _localctx;
}

//----------------- FieldPathContext ------------------------------------------------------------------

ProfileParser::FieldPathContext::FieldPathContext(ParserRuleContext *parent, size_t invokingState)
  : ParserRuleContext(parent, invokingState) {
}

std::vector<tree::TerminalNode *> ProfileParser::FieldPathContext::INDEX() {
  return getTokens(ProfileParser::INDEX);
}

tree::TerminalNode* ProfileParser::FieldPathContext::INDEX(size_t i) {
  return getToken(ProfileParser::INDEX, i);
}

std::vector<tree::TerminalNode *> ProfileParser::FieldPathContext::CLOSE() {
  return getTokens(ProfileParser::CLOSE);
}

tree::TerminalNode* ProfileParser::FieldPathContext::CLOSE(size_t i) {
  return getToken(ProfileParser::CLOSE, i);
}

std::vector<tree::TerminalNode *> ProfileParser::FieldPathContext::WORD() {
  return getTokens(ProfileParser::WORD);
}

tree::TerminalNode* ProfileParser::FieldPathContext::WORD(size_t i) {
  return getToken(ProfileParser::WORD, i);
}

std::vector<tree::TerminalNode *> ProfileParser::FieldPathContext::LITERAL() {
  return getTokens(ProfileParser::LITERAL);
}

tree::TerminalNode* ProfileParser::FieldPathContext::LITERAL(size_t i) {
  return getToken(ProfileParser::LITERAL, i);
}


size_t ProfileParser::FieldPathContext::getRuleIndex() const {
  return ProfileParser::RuleFieldPath;
}


ProfileParser::FieldPathContext* ProfileParser::fieldPath() {
  FieldPathContext *_localctx = _tracker.createInstance<FieldPathContext>(_ctx, getState());
  enterRule(_localctx, 6, ProfileParser::RuleFieldPath);
  size_t _la = 0;

#if __cplusplus > 201703L
  auto onExit = finally([=, this] {
#else
  auto onExit = finally([=] {
#endif
    exitRule();
  });
  try {
    enterOuterAlt(_localctx, 1);
    setState(44); 
    _errHandler->sync(this);
    _la = _input->LA(1);
    do {
      setState(41);
      match(ProfileParser::INDEX);
      setState(42);
      dynamic_cast<FieldPathContext *>(_localctx)->_tset200 = _input->LT(1);
      _la = _input->LA(1);
      if (!(_la == ProfileParser::WORD

      || _la == ProfileParser::LITERAL)) {
        dynamic_cast<FieldPathContext *>(_localctx)->_tset200 = _errHandler->recoverInline(this);
      }
      else {
        _errHandler->reportMatch(this);
        consume();
      }
      dynamic_cast<FieldPathContext *>(_localctx)->fields.push_back(dynamic_cast<FieldPathContext *>(_localctx)->_tset200);
      setState(43);
      match(ProfileParser::CLOSE);
      setState(46); 
      _errHandler->sync(this);
      _la = _input->LA(1);
    } while (_la == ProfileParser::INDEX);
   
  }
  catch (RecognitionException &e) {
    _errHandler->reportError(this, e);
    _localctx->exception = std::current_exception();
    _errHandler->recover(this, _localctx->exception);
  }

  return _localctx;
}

//----------------- CollectionContext ------------------------------------------------------------------

ProfileParser::CollectionContext::CollectionContext(ParserRuleContext *parent, size_t invokingState)
  : ParserRuleContext(parent, invokingState) {
}

tree::TerminalNode* ProfileParser::CollectionContext::OPEN() {
  return getToken(ProfileParser::OPEN, 0);
}

tree::TerminalNode* ProfileParser::CollectionContext::CLOSE() {
  return getToken(ProfileParser::CLOSE, 0);
}

tree::TerminalNode* ProfileParser::CollectionContext::COLON() {
  return getToken(ProfileParser::COLON, 0);
}

std::vector<ProfileParser::EntryContext *> ProfileParser::CollectionContext::entry() {
  return getRuleContexts<ProfileParser::EntryContext>();
}

ProfileParser::EntryContext* ProfileParser::CollectionContext::entry(size_t i) {
  return getRuleContext<ProfileParser::EntryContext>(i);
}

std::vector<tree::TerminalNode *> ProfileParser::CollectionContext::COMMA() {
  return getTokens(ProfileParser::COMMA);
}

tree::TerminalNode* ProfileParser::CollectionContext::COMMA(size_t i) {
  return getToken(ProfileParser::COMMA, i);
}


size_t ProfileParser::CollectionContext::getRuleIndex() const {
  return ProfileParser::RuleCollection;
}


ProfileParser::CollectionContext* ProfileParser::collection() {
  CollectionContext *_localctx = _tracker.createInstance<CollectionContext>(_ctx, getState());
  enterRule(_localctx, 8, ProfileParser::RuleCollection);
  size_t _la = 0;

#if __cplusplus > 201703L
  auto onExit = finally([=, this] {
#else
  auto onExit = finally([=] {
#endif
    exitRule();
  });
  try {
    enterOuterAlt(_localctx, 1);
    setState(48);
    match(ProfileParser::OPEN);
    setState(58);
    _errHandler->sync(this);
    switch (_input->LA(1)) {
      case ProfileParser::COLON: {
        setState(49);
        dynamic_cast<CollectionContext *>(_localctx)->emptyMap = match(ProfileParser::COLON);
        break;
      }

      case ProfileParser::WORD:
      case ProfileParser::LITERAL:
      case ProfileParser::QUOTED:
      case ProfileParser::UNIT:
      case ProfileParser::INVALID:
      case ProfileParser::TAG:
      case ProfileParser::VARIABLE:
      case ProfileParser::OPEN:
      case ProfileParser::SPREAD: {
        setState(50);
        dynamic_cast<CollectionContext *>(_localctx)->entryContext = entry();
        dynamic_cast<CollectionContext *>(_localctx)->entries.push_back(dynamic_cast<CollectionContext *>(_localctx)->entryContext);
        setState(55);
        _errHandler->sync(this);
        _la = _input->LA(1);
        while (_la == ProfileParser::COMMA) {
          setState(51);
          match(ProfileParser::COMMA);
          setState(52);
          dynamic_cast<CollectionContext *>(_localctx)->entryContext = entry();
          dynamic_cast<CollectionContext *>(_localctx)->entries.push_back(dynamic_cast<CollectionContext *>(_localctx)->entryContext);
          setState(57);
          _errHandler->sync(this);
          _la = _input->LA(1);
        }
        break;
      }

      case ProfileParser::CLOSE: {
        break;
      }

    default:
      break;
    }
    setState(60);
    match(ProfileParser::CLOSE);
   
  }
  catch (RecognitionException &e) {
    _errHandler->reportError(this, e);
    _localctx->exception = std::current_exception();
    _errHandler->recover(this, _localctx->exception);
  }

  return _localctx;
}

//----------------- EntryContext ------------------------------------------------------------------

ProfileParser::EntryContext::EntryContext(ParserRuleContext *parent, size_t invokingState)
  : ParserRuleContext(parent, invokingState) {
}

tree::TerminalNode* ProfileParser::EntryContext::SPREAD() {
  return getToken(ProfileParser::SPREAD, 0);
}

std::vector<ProfileParser::ValueContext *> ProfileParser::EntryContext::value() {
  return getRuleContexts<ProfileParser::ValueContext>();
}

ProfileParser::ValueContext* ProfileParser::EntryContext::value(size_t i) {
  return getRuleContext<ProfileParser::ValueContext>(i);
}

tree::TerminalNode* ProfileParser::EntryContext::COLON() {
  return getToken(ProfileParser::COLON, 0);
}


size_t ProfileParser::EntryContext::getRuleIndex() const {
  return ProfileParser::RuleEntry;
}


ProfileParser::EntryContext* ProfileParser::entry() {
  EntryContext *_localctx = _tracker.createInstance<EntryContext>(_ctx, getState());
  enterRule(_localctx, 10, ProfileParser::RuleEntry);
  size_t _la = 0;

#if __cplusplus > 201703L
  auto onExit = finally([=, this] {
#else
  auto onExit = finally([=] {
#endif
    exitRule();
  });
  try {
    setState(69);
    _errHandler->sync(this);
    switch (_input->LA(1)) {
      case ProfileParser::SPREAD: {
        enterOuterAlt(_localctx, 1);
        setState(62);
        match(ProfileParser::SPREAD);
        setState(63);
        dynamic_cast<EntryContext *>(_localctx)->spread = value();
        break;
      }

      case ProfileParser::WORD:
      case ProfileParser::LITERAL:
      case ProfileParser::QUOTED:
      case ProfileParser::UNIT:
      case ProfileParser::INVALID:
      case ProfileParser::TAG:
      case ProfileParser::VARIABLE:
      case ProfileParser::OPEN: {
        enterOuterAlt(_localctx, 2);
        setState(64);
        dynamic_cast<EntryContext *>(_localctx)->head = value();
        setState(67);
        _errHandler->sync(this);

        _la = _input->LA(1);
        if (_la == ProfileParser::COLON) {
          setState(65);
          match(ProfileParser::COLON);
          setState(66);
          dynamic_cast<EntryContext *>(_localctx)->field = value();
        }
        break;
      }

    default:
      throw NoViableAltException(this);
    }
   
  }
  catch (RecognitionException &e) {
    _errHandler->reportError(this, e);
    _localctx->exception = std::current_exception();
    _errHandler->recover(this, _localctx->exception);
  }

  return _localctx;
}

// Static vars and initialization.
std::vector<dfa::DFA> ProfileParser::_decisionToDFA;
atn::PredictionContextCache ProfileParser::_sharedContextCache;

// We own the ATN which in turn owns the ATN states.
atn::ATN ProfileParser::_atn;
std::vector<uint16_t> ProfileParser::_serializedATN;

std::vector<std::string> ProfileParser::_ruleNames = {
  "script", "statement", "value", "fieldPath", "collection", "entry"
};

std::vector<std::string> ProfileParser::_literalNames = {
};

std::vector<std::string> ProfileParser::_symbolicNames = {
  "", "WORD", "LITERAL", "QUOTED", "UNIT", "INVALID", "TAG", "VARIABLE", 
  "OPEN", "INDEX", "CLOSE", "COLON", "COMMA", "SPREAD", "LET", "EQUALS", 
  "RETURN", "END"
};

dfa::Vocabulary ProfileParser::_vocabulary(_literalNames, _symbolicNames);

std::vector<std::string> ProfileParser::_tokenNames;

ProfileParser::Initializer::Initializer() {
	for (size_t i = 0; i < _symbolicNames.size(); ++i) {
		std::string name = _vocabulary.getLiteralName(i);
		if (name.empty()) {
			name = _vocabulary.getSymbolicName(i);
		}

		if (name.empty()) {
			_tokenNames.push_back("<INVALID>");
		} else {
      _tokenNames.push_back(name);
    }
	}

  static const uint16_t serializedATNSegment0[] = {
    0x3, 0x608b, 0xa72a, 0x8133, 0xb9ed, 0x417c, 0x3be7, 0x7786, 0x5964, 
       0x3, 0x13, 0x4a, 0x4, 0x2, 0x9, 0x2, 0x4, 0x3, 0x9, 0x3, 0x4, 0x4, 
       0x9, 0x4, 0x4, 0x5, 0x9, 0x5, 0x4, 0x6, 0x9, 0x6, 0x4, 0x7, 0x9, 
       0x7, 0x3, 0x2, 0x7, 0x2, 0x10, 0xa, 0x2, 0xc, 0x2, 0xe, 0x2, 0x13, 
       0xb, 0x2, 0x3, 0x2, 0x3, 0x2, 0x3, 0x3, 0x3, 0x3, 0x3, 0x3, 0x3, 
       0x3, 0x5, 0x3, 0x1b, 0xa, 0x3, 0x3, 0x3, 0x3, 0x3, 0x3, 0x3, 0x3, 
       0x4, 0x3, 0x4, 0x3, 0x4, 0x5, 0x4, 0x23, 0xa, 0x4, 0x3, 0x4, 0x3, 
       0x4, 0x5, 0x4, 0x27, 0xa, 0x4, 0x3, 0x4, 0x5, 0x4, 0x2a, 0xa, 0x4, 
       0x3, 0x5, 0x3, 0x5, 0x3, 0x5, 0x6, 0x5, 0x2f, 0xa, 0x5, 0xd, 0x5, 
       0xe, 0x5, 0x30, 0x3, 0x6, 0x3, 0x6, 0x3, 0x6, 0x3, 0x6, 0x3, 0x6, 
       0x7, 0x6, 0x38, 0xa, 0x6, 0xc, 0x6, 0xe, 0x6, 0x3b, 0xb, 0x6, 0x5, 
       0x6, 0x3d, 0xa, 0x6, 0x3, 0x6, 0x3, 0x6, 0x3, 0x7, 0x3, 0x7, 0x3, 
       0x7, 0x3, 0x7, 0x3, 0x7, 0x5, 0x7, 0x46, 0xa, 0x7, 0x5, 0x7, 0x48, 
       0xa, 0x7, 0x3, 0x7, 0x2, 0x2, 0x8, 0x2, 0x4, 0x6, 0x8, 0xa, 0xc, 
       0x2, 0x4, 0x3, 0x2, 0x3, 0x7, 0x3, 0x2, 0x3, 0x4, 0x2, 0x51, 0x2, 
       0x11, 0x3, 0x2, 0x2, 0x2, 0x4, 0x1a, 0x3, 0x2, 0x2, 0x2, 0x6, 0x29, 
       0x3, 0x2, 0x2, 0x2, 0x8, 0x2e, 0x3, 0x2, 0x2, 0x2, 0xa, 0x32, 0x3, 
       0x2, 0x2, 0x2, 0xc, 0x47, 0x3, 0x2, 0x2, 0x2, 0xe, 0x10, 0x5, 0x4, 
       0x3, 0x2, 0xf, 0xe, 0x3, 0x2, 0x2, 0x2, 0x10, 0x13, 0x3, 0x2, 0x2, 
       0x2, 0x11, 0xf, 0x3, 0x2, 0x2, 0x2, 0x11, 0x12, 0x3, 0x2, 0x2, 0x2, 
       0x12, 0x14, 0x3, 0x2, 0x2, 0x2, 0x13, 0x11, 0x3, 0x2, 0x2, 0x2, 0x14, 
       0x15, 0x7, 0x2, 0x2, 0x3, 0x15, 0x3, 0x3, 0x2, 0x2, 0x2, 0x16, 0x17, 
       0x7, 0x10, 0x2, 0x2, 0x17, 0x18, 0x7, 0x3, 0x2, 0x2, 0x18, 0x1b, 
       0x7, 0x11, 0x2, 0x2, 0x19, 0x1b, 0x7, 0x12, 0x2, 0x2, 0x1a, 0x16, 
       0x3, 0x2, 0x2, 0x2, 0x1a, 0x19, 0x3, 0x2, 0x2, 0x2, 0x1a, 0x1b, 0x3, 
       0x2, 0x2, 0x2, 0x1b, 0x1c, 0x3, 0x2, 0x2, 0x2, 0x1c, 0x1d, 0x5, 0x6, 
       0x4, 0x2, 0x1d, 0x1e, 0x7, 0x13, 0x2, 0x2, 0x1e, 0x5, 0x3, 0x2, 0x2, 
       0x2, 0x1f, 0x2a, 0x9, 0x2, 0x2, 0x2, 0x20, 0x22, 0x7, 0x8, 0x2, 0x2, 
       0x21, 0x23, 0x5, 0x6, 0x4, 0x2, 0x22, 0x21, 0x3, 0x2, 0x2, 0x2, 0x22, 
       0x23, 0x3, 0x2, 0x2, 0x2, 0x23, 0x2a, 0x3, 0x2, 0x2, 0x2, 0x24, 0x26, 
       0x7, 0x9, 0x2, 0x2, 0x25, 0x27, 0x5, 0x8, 0x5, 0x2, 0x26, 0x25, 0x3, 
       0x2, 0x2, 0x2, 0x26, 0x27, 0x3, 0x2, 0x2, 0x2, 0x27, 0x2a, 0x3, 0x2, 
       0x2, 0x2, 0x28, 0x2a, 0x5, 0xa, 0x6, 0x2, 0x29, 0x1f, 0x3, 0x2, 0x2, 
       0x2, 0x29, 0x20, 0x3, 0x2, 0x2, 0x2, 0x29, 0x24, 0x3, 0x2, 0x2, 0x2, 
       0x29, 0x28, 0x3, 0x2, 0x2, 0x2, 0x2a, 0x7, 0x3, 0x2, 0x2, 0x2, 0x2b, 
       0x2c, 0x7, 0xb, 0x2, 0x2, 0x2c, 0x2d, 0x9, 0x3, 0x2, 0x2, 0x2d, 0x2f, 
       0x7, 0xc, 0x2, 0x2, 0x2e, 0x2b, 0x3, 0x2, 0x2, 0x2, 0x2f, 0x30, 0x3, 
       0x2, 0x2, 0x2, 0x30, 0x2e, 0x3, 0x2, 0x2, 0x2, 0x30, 0x31, 0x3, 0x2, 
       0x2, 0x2, 0x31, 0x9, 0x3, 0x2, 0x2, 0x2, 0x32, 0x3c, 0x7, 0xa, 0x2, 
       0x2, 0x33, 0x3d, 0x7, 0xd, 0x2, 0x2, 0x34, 0x39, 0x5, 0xc, 0x7, 0x2, 
       0x35, 0x36, 0x7, 0xe, 0x2, 0x2, 0x36, 0x38, 0x5, 0xc, 0x7, 0x2, 0x37, 
       0x35, 0x3, 0x2, 0x2, 0x2, 0x38, 0x3b, 0x3, 0x2, 0x2, 0x2, 0x39, 0x37, 
       0x3, 0x2, 0x2, 0x2, 0x39, 0x3a, 0x3, 0x2, 0x2, 0x2, 0x3a, 0x3d, 0x3, 
       0x2, 0x2, 0x2, 0x3b, 0x39, 0x3, 0x2, 0x2, 0x2, 0x3c, 0x33, 0x3, 0x2, 
       0x2, 0x2, 0x3c, 0x34, 0x3, 0x2, 0x2, 0x2, 0x3c, 0x3d, 0x3, 0x2, 0x2, 
       0x2, 0x3d, 0x3e, 0x3, 0x2, 0x2, 0x2, 0x3e, 0x3f, 0x7, 0xc, 0x2, 0x2, 
       0x3f, 0xb, 0x3, 0x2, 0x2, 0x2, 0x40, 0x41, 0x7, 0xf, 0x2, 0x2, 0x41, 
       0x48, 0x5, 0x6, 0x4, 0x2, 0x42, 0x45, 0x5, 0x6, 0x4, 0x2, 0x43, 0x44, 
       0x7, 0xd, 0x2, 0x2, 0x44, 0x46, 0x5, 0x6, 0x4, 0x2, 0x45, 0x43, 0x3, 
       0x2, 0x2, 0x2, 0x45, 0x46, 0x3, 0x2, 0x2, 0x2, 0x46, 0x48, 0x3, 0x2, 
       0x2, 0x2, 0x47, 0x40, 0x3, 0x2, 0x2, 0x2, 0x47, 0x42, 0x3, 0x2, 0x2, 
       0x2, 0x48, 0xd, 0x3, 0x2, 0x2, 0x2, 0xc, 0x11, 0x1a, 0x22, 0x26, 
       0x29, 0x30, 0x39, 0x3c, 0x45, 0x47, 
  };

  _serializedATN.insert(_serializedATN.end(), serializedATNSegment0,
    serializedATNSegment0 + sizeof(serializedATNSegment0) / sizeof(serializedATNSegment0[0]));


  atn::ATNDeserializer deserializer;
  _atn = deserializer.deserialize(_serializedATN);

  size_t count = _atn.getNumberOfDecisions();
  _decisionToDFA.reserve(count);
  for (size_t i = 0; i < count; i++) { 
    _decisionToDFA.emplace_back(_atn.getDecisionState(i), i);
  }
}

ProfileParser::Initializer ProfileParser::_init;
