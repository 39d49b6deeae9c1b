<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="items" tilewidth="16" tileheight="16" tilecount="7" columns="7">
 <image source="items.png" width="112" height="16"/>
 <tile id="0">
  <properties>
   <property name="sprite" value="coin"/>
  </properties>
  <animation>
   <frame tileid="0" duration="420"/>
   <frame tileid="1" duration="110"/>
   <frame tileid="2" duration="110"/>
   <frame tileid="3" duration="110"/>
  </animation>
 </tile>
 <tile id="4">
  <properties>
   <property name="sprite" value="chest"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="sprite" value="gem"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="sprite" value="flag"/>
  </properties>
 </tile>
</tileset>
