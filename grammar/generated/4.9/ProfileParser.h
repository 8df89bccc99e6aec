
// Generated from ProfileParser.g4 by ANTLR 4.9.2

#pragma once


#include "antlr4-runtime.h"


namespace ral {


class  ProfileParser : public antlr4::Parser {
public:
  enum {
    WORD = 1, LITERAL = 2, QUOTED = 3, UNIT = 4, INVALID = 5, TAG = 6, VARIABLE = 7, 
    OPEN = 8, INDEX = 9, CLOSE = 10, COLON = 11, COMMA = 12, SPREAD = 13, 
    LET = 14, EQUALS = 15, RETURN = 16, END = 17
  };

  enum {
    RuleScript = 0, RuleStatement = 1, RuleValue = 2, RuleFieldPath = 3, 
    RuleCollection = 4, RuleEntry = 5
  };

  explicit ProfileParser(antlr4::TokenStream *input);
  ~ProfileParser();

  virtual std::string getGrammarFileName() const override;
  virtual const antlr4::atn::ATN& getATN() const override { return _atn; };
  virtual const std::vector<std::string>& getTokenNames() const override { return _tokenNames; }; // deprecated: use vocabulary instead.
  virtual const std::vector<std::string>& getRuleNames() const override;
  virtual antlr4::dfa::Vocabulary& getVocabulary() const override;


  class ScriptContext;
  class StatementContext;
  class ValueContext;
  class FieldPathContext;
  class CollectionContext;
  class EntryContext; 

  class  ScriptContext : public antlr4::ParserRuleContext {
  public:
    ProfileParser::StatementContext *statementContext = nullptr;
    std::vector<StatementContext *> statements;
    ScriptContext(antlr4::ParserRuleContext *parent, size_t invokingState);
    virtual size_t getRuleIndex() const override;
    antlr4::tree::TerminalNode *EOF();
    std::vector<StatementContext *> statement();
    StatementContext* statement(size_t i);

   
  };

  ScriptContext* script();

  class  StatementContext : public antlr4::ParserRuleContext {
  public:
    antlr4::Token *name = nullptr;
    ProfileParser::ValueContext *body = nullptr;
    StatementContext(antlr4::ParserRuleContext *parent, size_t invokingState);
    virtual size_t getRuleIndex() const override;
    antlr4::tree::TerminalNode *END();
    ValueContext *value();
    antlr4::tree::TerminalNode *LET();
    antlr4::tree::TerminalNode *EQUALS();
    antlr4::tree::TerminalNode *RETURN();
    antlr4::tree::TerminalNode *WORD();

   
  };

  StatementContext* statement();

  class  ValueContext : public antlr4::ParserRuleContext {
  public:
    ProfileParser::ValueContext *payload = nullptr;
    ProfileParser::FieldPathContext *path = nullptr;
    ProfileParser::CollectionContext *brackets = nullptr;
    ValueContext(antlr4::ParserRuleContext *parent, size_t invokingState);
    virtual size_t getRuleIndex() const override;
    antlr4::tree::TerminalNode *WORD();
    antlr4::tree::TerminalNode *LITERAL();
    antlr4::tree::TerminalNode *QUOTED();
    antlr4::tree::TerminalNode *UNIT();
    antlr4::tree::TerminalNode *INVALID();
    antlr4::tree::TerminalNode *TAG();
    ValueContext *value();
    antlr4::tree::TerminalNode *VARIABLE();
    FieldPathContext *fieldPath();
    CollectionContext *collection();

   
  };

  ValueContext* value();

  class  FieldPathContext : public antlr4::ParserRuleContext {
  public:
    antlr4::Token *wordToken = nullptr;
    std::vector<antlr4::Token *> fields;
    antlr4::Token *literalToken = nullptr;
    antlr4::Token *_tset200 = nullptr;
    FieldPathContext(antlr4::ParserRuleContext *parent, size_t invokingState);
    virtual size_t getRuleIndex() const override;
    std::vector<antlr4::tree::TerminalNode *> INDEX();
    antlr4::tree::TerminalNode* INDEX(size_t i);
    std::vector<antlr4::tree::TerminalNode *> CLOSE();
    antlr4::tree::TerminalNode* CLOSE(size_t i);
    std::vector<antlr4::tree::TerminalNode *> WORD();
    antlr4::tree::TerminalNode* WORD(size_t i);
    std::vector<antlr4::tree::TerminalNode *> LITERAL();
    antlr4::tree::TerminalNode* LITERAL(size_t i);

   
  };

  FieldPathContext* fieldPath();

  class  CollectionContext : public antlr4::ParserRuleContext {
  public:
    antlr4::Token *emptyMap = nullptr;
    ProfileParser::EntryContext *entryContext = nullptr;
    std::vector<EntryContext *> entries;
    CollectionContext(antlr4::ParserRuleContext *parent, size_t invokingState);
    virtual size_t getRuleIndex() const override;
    antlr4::tree::TerminalNode *OPEN();
    antlr4::tree::TerminalNode *CLOSE();
    antlr4::tree::TerminalNode *COLON();
    std::vector<EntryContext *> entry();
    EntryContext* entry(size_t i);
    std::vector<antlr4::tree::TerminalNode *> COMMA();
    antlr4::tree::TerminalNode* COMMA(size_t i);

   
  };

  CollectionContext* collection();

  class  EntryContext : public antlr4::ParserRuleContext {
  public:
    ProfileParser::ValueContext *spread = nullptr;
    ProfileParser::ValueContext *head = nullptr;
    ProfileParser::ValueContext *field = nullptr;
    EntryContext(antlr4::ParserRuleContext *parent, size_t invokingState);
    virtual size_t getRuleIndex() const override;
    antlr4::tree::TerminalNode *SPREAD();
    std::vector<ValueContext *> value();
    ValueContext* value(size_t i);
    antlr4::tree::TerminalNode *COLON();

   
  };

  EntryContext* entry();


private:
  static std::vector<antlr4::dfa::DFA> _decisionToDFA;
  static antlr4::atn::PredictionContextCache _sharedContextCache;
  static std::vector<std::string> _ruleNames;
  static std::vector<std::string> _tokenNames;

  static std::vector<std::string> _literalNames;
  static std::vector<std::string> _symbolicNames;
  static antlr4::dfa::Vocabulary _vocabulary;
  static antlr4::atn::ATN _atn;
  static std::vector<uint16_t> _serializedATN;


  struct Initializer {
    Initializer();
  };
  static Initializer _init;
};

}  // namespace ral
