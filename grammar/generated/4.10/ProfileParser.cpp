
// Generated from ProfileParser.g4 by ANTLR 4.10



#include "ProfileParser.h"


using namespace antlrcpp;
using namespace ral;

using namespace antlr4;

namespace {

struct ProfileParserStaticData final {
  ProfileParserStaticData(std::vector<std::string> ruleNames,
                        std::vector<std::string> literalNames,
                        std::vector<std::string> symbolicNames)
      : ruleNames(std::move(ruleNames)), literalNames(std::move(literalNames)),
        symbolicNames(std::move(symbolicNames)),
        vocabulary(this->literalNames, this->symbolicNames) {}

  ProfileParserStaticData(const ProfileParserStaticData&) = delete;
  ProfileParserStaticData(ProfileParserStaticData&&) = delete;
  ProfileParserStaticData& operator=(const ProfileParserStaticData&) = delete;
  ProfileParserStaticData& operator=(ProfileParserStaticData&&) = delete;

  std::vector<antlr4::dfa::DFA> decisionToDFA;
  antlr4::atn::PredictionContextCache sharedContextCache;
  const std::vector<std::string> ruleNames;
  const std::vector<std::string> literalNames;
  const std::vector<std::string> symbolicNames;
  const antlr4::dfa::Vocabulary vocabulary;
  antlr4::atn::SerializedATNView serializedATN;
  std::unique_ptr<antlr4::atn::ATN> atn;
};

std::once_flag profileparserParserOnceFlag;
ProfileParserStaticData *profileparserParserStaticData = nullptr;

void profileparserParserInitialize() {
  assert(profileparserParserStaticData == nullptr);
  auto staticData = std::make_unique<ProfileParserStaticData>(
    std::vector<std::string>{
      "script", "statement", "value", "fieldPath", "collection", "entry"
    },
    std::vector<std::string>{
    },
    std::vector<std::string>{
      "", "WORD", "LITERAL", "QUOTED", "UNIT", "INVALID", "TAG", "VARIABLE", 
      "OPEN", "INDEX", "CLOSE", "COLON", "COMMA", "SPREAD", "LET", "EQUALS", 
      "RETURN", "END"
    }
  );
  static const int32_t serializedATNSegment[] = {
  	4,1,17,72,2,0,7,0,2,1,7,1,2,2,7,2,2,3,7,3,2,4,7,4,2,5,7,5,1,0,5,0,14,
  	8,0,10,0,12,0,17,9,0,1,0,1,0,1,1,1,1,1,1,1,1,3,1,25,8,1,1,1,1,1,1,1,1,
  	2,1,2,1,2,3,2,33,8,2,1,2,1,2,3,2,37,8,2,1,2,3,2,40,8,2,1,3,1,3,1,3,4,
  	3,45,8,3,11,3,12,3,46,1,4,1,4,1,4,1,4,1,4,5,4,54,8,4,10,4,12,4,57,9,4,
  	3,4,59,8,4,1,4,1,4,1,5,1,5,1,5,1,5,1,5,3,5,68,8,5,3,5,70,8,5,1,5,0,0,
  	6,0,2,4,6,8,10,0,2,1,0,1,5,1,0,1,2,79,0,15,1,0,0,0,2,24,1,0,0,0,4,39,
  	1,0,0,0,6,44,1,0,0,0,8,48,1,0,0,0,10,69,1,0,0,0,12,14,3,2,1,0,13,12,1,
  	0,0,0,14,17,1,0,0,0,15,13,1,0,0,0,15,16,1,0,0,0,16,18,1,0,0,0,17,15,1,
  	0,0,0,18,19,5,0,0,1,19,1,1,0,0,0,20,21,5,14,0,0,21,22,5,1,0,0,22,25,5,
  	15,0,0,23,25,5,16,0,0,24,20,1,0,0,0,24,23,1,0,0,0,24,25,1,0,0,0,25,26,
  	1,0,0,0,26,27,3,4,2,0,27,28,5,17,0,0,28,3,1,0,0,0,29,40,7,0,0,0,30,32,
  	5,6,0,0,31,33,3,4,2,0,32,31,1,0,0,0,32,33,1,0,0,0,33,40,1,0,0,0,34,36,
  	5,7,0,0,35,37,3,6,3,0,36,35,1,0,0,0,36,37,1,0,0,0,37,40,1,0,0,0,38,40,
  	3,8,4,0,39,29,1,0,0,0,39,30,1,0,0,0,39,34,1,0,0,0,39,38,1,0,0,0,40,5,
  	1,0,0,0,41,42,5,9,0,0,42,43,7,1,0,0,43,45,5,10,0,0,44,41,1,0,0,0,45,46,
  	1,0,0,0,46,44,1,0,0,0,46,47,1,0,0,0,47,7,1,0,0,0,48,58,5,8,0,0,49,59,
  	5,11,0,0,50,55,3,10,5,0,51,52,5,12,0,0,52,54,3,10,5,0,53,51,1,0,0,0,54,
  	57,1,0,0,0,55,53,1,0,0,0,55,56,1,0,0,0,56,59,1,0,0,0,57,55,1,0,0,0,58,
  	49,1,0,0,0,58,50,1,0,0,0,58,59,1,0,0,0,59,60,1,0,0,0,60,61,5,10,0,0,61,
  	9,1,0,0,0,62,63,5,13,0,0,63,70,3,4,2,0,64,67,3,4,2,0,65,66,5,11,0,0,66,
  	68,3,4,2,0,67,65,1,0,0,0,67,68,1,0,0,0,68,70,1,0,0,0,69,62,1,0,0,0,69,
  	64,1,0,0,0,70,11,1,0,0,0,10,15,24,32,36,39,46,55,58,67,69
  };
  staticData->serializedATN = antlr4::atn::SerializedATNView(serializedATNSegment, sizeof(serializedATNSegment) / sizeof(serializedATNSegment[0]));

  antlr4::atn::ATNDeserializer deserializer;
  staticData->atn = deserializer.deserialize(staticData->serializedATN);

  const size_t count = staticData->atn->getNumberOfDecisions();
  staticData->decisionToDFA.reserve(count);
  for (size_t i = 0; i < count; i++) { 
    staticData->decisionToDFA.emplace_back(staticData->atn->getDecisionState(i), i);
  }
  profileparserParserStaticData = staticData.release();
}

}

ProfileParser::ProfileParser(TokenStream *input) : ProfileParser(input, antlr4::atn::ParserATNSimulatorOptions()) {}

ProfileParser::ProfileParser(TokenStream *input, const antlr4::atn::ParserATNSimulatorOptions &options) : Parser(input) {
  ProfileParser::initialize();
  _interpreter = new atn::ParserATNSimulator(this, *profileparserParserStaticData->atn, profileparserParserStaticData->decisionToDFA, profileparserParserStaticData->sharedContextCache, options);
}

ProfileParser::~ProfileParser() {
  delete _interpreter;
}

const atn::ATN& ProfileParser::getATN() const {
  return *profileparserParserStaticData->atn;
}

std::string ProfileParser::getGrammarFileName() const {
  return "ProfileParser.g4";
}

const std::vector<std::string>& ProfileParser::getRuleNames() const {
  return profileparserParserStaticData->ruleNames;
}

const dfa::Vocabulary& ProfileParser::getVocabulary() const {
  return profileparserParserStaticData->vocabulary;
}

antlr4::atn::SerializedATNView ProfileParser::getSerializedATN() const {
  return profileparserParserStaticData->serializedATN;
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
      antlrcpp::downCast<ScriptContext *>(_localctx)->statementContext = statement();
      antlrcpp::downCast<ScriptContext *>(_localctx)->statements.push_back(antlrcpp::downCast<ScriptContext *>(_localctx)->statementContext);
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
        antlrcpp::downCast<StatementContext *>(_localctx)->name = match(ProfileParser::WORD);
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
    antlrcpp::downCast<StatementContext *>(_localctx)->body = value();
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
          antlrcpp::downCast<ValueContext *>(_localctx)->payload = value();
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
          antlrcpp::downCast<ValueContext *>(_localctx)->path = fieldPath();
        }
        break;
      }

      case ProfileParser::OPEN: {
        enterOuterAlt(_localctx, 4);
        setState(38);
        antlrcpp::downCast<ValueContext *>(_localctx)->brackets = collection();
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
      antlrcpp::downCast<FieldPathContext *>(_localctx)->_tset200 = _input->LT(1);
      _la = _input->LA(1);
      if (!(_la == ProfileParser::WORD

      || _la == ProfileParser::LITERAL)) {
        antlrcpp::downCast<FieldPathContext *>(_localctx)->_tset200 = _errHandler->recoverInline(this);
      }
      else {
        _errHandler->reportMatch(this);
        consume();
      }
      antlrcpp::downCast<FieldPathContext *>(_localctx)->fields.push_back(antlrcpp::downCast<FieldPathContext *>(_localctx)->_tset200);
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
        antlrcpp::downCast<CollectionContext *>(_localctx)->emptyMap = match(ProfileParser::COLON);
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
        antlrcpp::downCast<CollectionContext *>(_localctx)->entryContext = entry();
        antlrcpp::downCast<CollectionContext *>(_localctx)->entries.push_back(antlrcpp::downCast<CollectionContext *>(_localctx)->entryContext);
        setState(55);
        _errHandler->sync(this);
        _la = _input->LA(1);
        while (_la == ProfileParser::COMMA) {
          setState(51);
          match(ProfileParser::COMMA);
          setState(52);
          antlrcpp::downCast<CollectionContext *>(_localctx)->entryContext = entry();
          antlrcpp::downCast<CollectionContext *>(_localctx)->entries.push_back(antlrcpp::downCast<CollectionContext *>(_localctx)->entryContext);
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
        antlrcpp::downCast<EntryContext *>(_localctx)->spread = value();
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
        antlrcpp::downCast<EntryContext *>(_localctx)->head = value();
        setState(67);
        _errHandler->sync(this);

        _la = _input->LA(1);
        if (_la == ProfileParser::COLON) {
          setState(65);
          match(ProfileParser::COLON);
          setState(66);
          antlrcpp::downCast<EntryContext *>(_localctx)->field = value();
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

void ProfileParser::initialize() {
  std::call_once(profileparserParserOnceFlag, profileparserParserInitialize);
}
